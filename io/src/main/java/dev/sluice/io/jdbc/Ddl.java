package dev.sluice.io.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.model.Mistake;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;

/** Writes the statements that make and change tables. A database's subclass names its types. */
public abstract class Ddl {
  protected final Dialect dialect;

  protected Ddl(Dialect dialect) {
    this.dialect = dialect;
  }

  /** The type of a column, which may depend on the indexes that its table has on it. */
  protected abstract String type(TableColumn column, Table table);

  /** The most bytes of a name that the database keeps. */
  public int longestName() {
    return 128;
  }

  protected String tableOptions() {
    return "";
  }

  public List<String> create(TableName name, Table table) {
    List<String> parts = new ArrayList<>();
    table.columns().forEach(column -> parts.add(definition(column, table)));
    if (!table.primaryKey().isEmpty()) {
      parts.add("PRIMARY KEY (" + dialect.quote(table.primaryKey()) + ")");
    }
    checked(name.name());
    List<String> statements =
        new ArrayList<>(
            List.of(
                "CREATE TABLE "
                    + dialect.quote(name)
                    + " (\n  "
                    + String.join(",\n  ", parts)
                    + "\n)"
                    + tableOptions()));
    table.indexes().forEach(index -> statements.add(createIndex(name, index)));
    return statements;
  }

  public String addColumn(TableName name, TableColumn column, Table table) {
    return "ALTER TABLE " + dialect.quote(name) + " ADD COLUMN " + definition(column, table);
  }

  public String createIndex(TableName table, Index index) {
    return "CREATE "
        + (index.isUnique() ? "UNIQUE " : "")
        + "INDEX "
        + checked(index.name())
        + " ON "
        + dialect.quote(table)
        + " ("
        + dialect.quote(index.columns())
        + ")";
  }

  private String definition(TableColumn column, Table table) {
    return checked(column.name())
        + " "
        + type(column, table)
        + (column.nullable() ? "" : " NOT NULL");
  }

  /** Quotes a name, which must not be one that the database would cut short. */
  private String checked(String name) {
    if (name.isEmpty() || name.getBytes(UTF_8).length > longestName()) {
      throw new Mistake(
          "the name '"
              + name
              + "' must have from 1 to "
              + longestName()
              + " bytes in this database");
    }
    return dialect.quote(name);
  }

  /** A type with the column's size and scale, or the other type if it has no size. */
  protected static String sized(String type, TableColumn column, String ifOpen) {
    return column.size() == 0
        ? ifOpen
        : type
            + "("
            + column.size()
            + (column.type() == ColumnType.DECIMAL ? "," + column.scale() : "")
            + ")";
  }
}
