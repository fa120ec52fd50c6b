package dev.sluice.model.schema;

import java.util.List;
import java.util.stream.Stream;

/** The structure of a table, independent of any database. */
public record Table(
    String name, List<TableColumn> columns, List<String> primaryKey, List<Index> indexes) {
  public Table {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    indexes = List.copyOf(indexes);
  }

  /** The number of columns in the widest key or index that has this one, or 0 if none has. */
  public int widestIndexOn(String column) {
    return Stream.concat(
            Stream.of(primaryKey),
            indexes.stream()
                .filter(index -> index.kind() != Index.Kind.FULLTEXT)
                .map(Index::columns))
        .filter(names -> names.contains(column))
        .mapToInt(List::size)
        .max()
        .orElse(0);
  }
}
