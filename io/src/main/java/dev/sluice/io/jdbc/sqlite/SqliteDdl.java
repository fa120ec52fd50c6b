package dev.sluice.io.jdbc.sqlite;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.util.List;

/** Type names from which SQLite takes the right affinity, and Sluice the type again. */
public final class SqliteDdl extends Ddl {
  public SqliteDdl() {
    super(new SqliteDialect());
  }

  @Override
  protected String type(TableColumn column, Table table) {
    return switch (column.type()) {
      case STRING -> sized("VARCHAR", column, "VARCHAR");
      case GUID -> "UUID_TEXT";
      case SMALLINT, INTEGER, BIGINT ->
          table.primaryKey().equals(List.of(column.name())) ? "INTEGER" : column.type().name();
      // With no affinity, a number that a double cannot hold is kept as text instead of being
      // rounded.
      case DECIMAL ->
          sized(
              column.size() <= SqliteTypes.DOUBLE_DIGITS ? "DECIMAL" : "DECIMAL_BLOB",
              column,
              "DECIMAL_BLOB");
      case FLOAT -> "DOUBLE";
      case BINARY -> sized("BINARY_BLOB", column, "BINARY_BLOB");
      case JSON -> "JSON_TEXT";
      case TEXT, BOOLEAN, DATE, TIME, DATETIME, DATETIMETZ, BLOB -> column.type().name();
    };
  }

  @Override
  public int longestName() {
    return Integer.MAX_VALUE;
  }
}
