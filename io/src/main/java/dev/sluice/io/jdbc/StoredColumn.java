package dev.sluice.io.jdbc;

import dev.sluice.model.schema.TableColumn;
import java.io.Serializable;

/**
 * A column of a {@link StoredTable}.
 *
 * @param sqlType the type as the database spells it
 */
public record StoredColumn(String name, String sqlType, Storage storage, Filling filling)
    implements Serializable {
  /** What becomes of the column when an insert leaves it out. */
  public enum Filling {
    /** It gets null or a default. */
    DEFAULT,
    /** The row is refused. */
    REQUIRED,
    /** It gets the next number of a sequence. */
    SEQUENCE,
    /** The same, and it can never be updated. */
    FIXED_SEQUENCE,
    /** It is worked out from other columns, and cannot be written. */
    COMPUTED,
    /** The column does not exist yet. */
    PLANNED;

    public boolean isNumbered() {
      return this == SEQUENCE || this == FIXED_SEQUENCE;
    }

    public static Filling of(boolean computed, boolean sequence, boolean required) {
      return computed ? COMPUTED : sequence ? SEQUENCE : required ? REQUIRED : DEFAULT;
    }
  }

  static StoredColumn planned(TableColumn column) {
    return new StoredColumn(
        column.name(),
        column.type().label(),
        Storage.of(column.valueType(), Wire.TEXT),
        Filling.PLANNED);
  }
}
