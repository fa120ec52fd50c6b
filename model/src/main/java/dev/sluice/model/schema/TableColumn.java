package dev.sluice.model.schema;

import dev.sluice.model.Column;
import dev.sluice.model.Type;

/**
 * A column of a {@link Table}.
 *
 * @param size the length of a string or binary, or the precision of a decimal; 0 if it is open
 */
public record TableColumn(String name, ColumnType type, int size, int scale, boolean nullable) {
  /** A column that holds any value of a row's column. */
  public static TableColumn holding(Column column, boolean nullable) {
    return new TableColumn(
        column.name(),
        ColumnType.holding(column.type().kind()),
        column.type().precision(),
        column.type().scale(),
        nullable);
  }

  public Type valueType() {
    return type == ColumnType.DECIMAL ? Type.decimal(size, scale) : Type.of(type.kind());
  }
}
