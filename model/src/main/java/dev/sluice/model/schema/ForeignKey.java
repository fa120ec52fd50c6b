package dev.sluice.model.schema;

import com.google.common.collect.ImmutableMap;
import dev.sluice.model.Names;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A reference from some columns of a {@link Table} to a key of a table.
 *
 * @param properties what else is said of the key, each value as JSON text
 */
public record ForeignKey(
    String name,
    List<String> columns,
    String foreignTable,
    List<String> foreignColumns,
    Action onDelete,
    Action onUpdate,
    Map<String, String> properties) {
  /** What becomes of a row when the row that it refers to goes or changes its key. */
  public enum Action {
    NO_ACTION,
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT;

    public static Action parse(String text) {
      return values()[
          Names.require("action", text, Stream.of(values()).map(Action::label).toList())];
    }

    /** As SQL spells it. */
    public String label() {
      return name().replace('_', ' ');
    }
  }

  public ForeignKey {
    columns = List.copyOf(columns);
    foreignColumns = List.copyOf(foreignColumns);
    properties = ImmutableMap.copyOf(properties);
  }

  public ForeignKey named(String other) {
    return new ForeignKey(
        other, columns, foreignTable, foreignColumns, onDelete, onUpdate, properties);
  }

  public ForeignKey withActions(Action delete, Action update) {
    return new ForeignKey(name, columns, foreignTable, foreignColumns, delete, update, properties);
  }

  /** Whether both keys lead from the same columns to the same columns. */
  public boolean linksAs(ForeignKey other) {
    return columns.equals(other.columns)
        && foreignTable.equals(other.foreignTable)
        && foreignColumns.equals(other.foreignColumns);
  }
}
