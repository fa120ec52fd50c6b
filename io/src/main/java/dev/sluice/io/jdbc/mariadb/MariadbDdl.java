package dev.sluice.io.jdbc.mariadb;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;

/** The types of MariaDB and MySQL. */
public final class MariadbDdl extends Ddl {
  /** An index holds 3072 bytes, at four for a character. */
  private static final int INDEXED_CHARACTERS = 760;

  private final boolean mariadb;

  public MariadbDdl(boolean mariadb) {
    super(new MariadbDialect());
    this.mariadb = mariadb;
  }

  @Override
  protected String type(TableColumn column, Table table) {
    int sharers = table.widestIndexOn(column.name());
    int room = INDEXED_CHARACTERS / Math.max(1, sharers);
    // The usual collation would take abc, ABC and ábc for one key, and two of the rows would be
    // lost.
    String exact =
        table.primaryKey().contains(column.name())
            ? " COLLATE " + (mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin")
            : "";
    return switch (column.type()) {
      case STRING, TEXT ->
          sized("varchar", column, sharers > 0 ? "varchar(" + room + ")" : "longtext") + exact;
      case GUID -> "char(36)";
      case DECIMAL -> sized("decimal", column, mariadb ? "decimal(65,38)" : "decimal(65,30)");
      case FLOAT -> "double";
      case TIME -> "time(6)";
      case DATETIME, DATETIMETZ -> "datetime(6)";
      case BINARY, BLOB ->
          sized("varbinary", column, sharers > 0 ? "varbinary(" + 4 * room + ")" : "longblob");
      case SMALLINT, INTEGER, BIGINT, BOOLEAN, DATE, JSON -> column.type().label();
    };
  }

  @Override
  protected String tableOptions() {
    return " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";
  }

  @Override
  public int longestName() {
    return 64;
  }
}
