package dev.sluice.io.jdbc;

import dev.sluice.model.Mistake;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A table's name, with an empty schema for the connection's own. */
public record TableName(String schema, String name) implements Serializable {
  public static TableName parse(String text) {
    int dot = text.indexOf('.');
    if (text.isBlank() || dot == 0 || text.endsWith(".")) {
      throw new Mistake("'" + text + "' is not the name of a table");
    }
    return new TableName(text.substring(0, Math.max(0, dot)), text.substring(dot + 1));
  }

  public TableName sibling(String other) {
    return new TableName(schema, other);
  }

  /**
   * The table that this name means: the one spelled so, or else the only one that differs in case
   * alone.
   */
  public Optional<TableName> among(List<TableName> tables) {
    List<TableName> alike =
        tables.stream().filter(table -> table.name.equalsIgnoreCase(name)).toList();
    return alike.stream()
        .filter(table -> alike.size() == 1 || table.name.equals(name))
        .min(Comparator.comparing(table -> !table.schema.equals(schema)));
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
