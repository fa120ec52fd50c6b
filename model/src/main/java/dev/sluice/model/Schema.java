package dev.sluice.model;

import java.io.Serializable;
import java.util.List;

/**
 * The columns of the rows at one place in a job.
 *
 * @param known false after a mistake hid the columns; later steps are then checked as far as they
 *     can be without them
 */
public record Schema(List<Column> columns, boolean known) implements Serializable {
  public static final Schema UNKNOWN = new Schema(List.of(), false);

  public Schema {
    columns = List.copyOf(columns);
  }

  public static Schema of(List<Column> columns) {
    return new Schema(columns, true);
  }

  public int size() {
    return columns.size();
  }

  public Column column(int index) {
    return columns.get(index);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** The index of the column that a user's name means. */
  public int indexOf(String name) {
    return Names.require("column", name, names());
  }

  /** The same, for a step that reads the column's values. */
  public int use(String name) {
    int index = indexOf(name);
    column(index).used();
    return index;
  }

  /** Gives this schema if every file has every column. */
  public Schema allUsed() {
    columns.forEach(Column::used);
    return this;
  }
}
