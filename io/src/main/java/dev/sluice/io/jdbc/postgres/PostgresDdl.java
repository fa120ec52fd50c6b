package dev.sluice.io.jdbc.postgres;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;

/** PostgreSQL's types. */
public final class PostgresDdl extends Ddl {
  public PostgresDdl() {
    super(new PostgresDialect());
  }

  @Override
  protected String type(TableColumn column, Table table) {
    return switch (column.type()) {
      case STRING -> sized("varchar", column, "varchar");
      case GUID -> "uuid";
      case DECIMAL -> sized("numeric", column, "numeric");
      case FLOAT -> "double precision";
      case DATETIME -> "timestamp";
      case DATETIMETZ -> "timestamptz";
      case BINARY, BLOB -> "bytea";
      case JSON -> "jsonb";
      case TEXT, SMALLINT, INTEGER, BIGINT, BOOLEAN, DATE, TIME -> column.type().label();
    };
  }

  @Override
  public int longestName() {
    return 63;
  }
}
