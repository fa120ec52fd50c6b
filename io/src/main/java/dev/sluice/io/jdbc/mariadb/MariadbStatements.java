package dev.sluice.io.jdbc.mariadb;

import dev.sluice.io.jdbc.LoadPlan;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.StoredColumn;
import dev.sluice.io.jdbc.TableStatements;
import java.sql.SQLException;

/**
 * Loads by prepared statements, which the driver sends in bulk. LOAD DATA LOCAL is no quicker on
 * sorted rows, is often switched off, and turns errors into warnings.
 */
final class MariadbStatements extends TableStatements {
  private static final int STATEMENT_OVERHEAD = 1024;

  private final boolean mariadb;
  private final long packetBytes;

  MariadbStatements(Session session, LoadPlan plan) throws SQLException {
    super(session, plan);
    mariadb = MariadbDialect.isMariadb(session);
    packetBytes = session.number("SELECT @@max_allowed_packet");
    // Otherwise the zone stays the server's, on which defaults such as now() depend.
    if (plan.columns().stream().anyMatch(column -> column.sqlType().startsWith("timestamp"))) {
      session.execute("SET time_zone = '+00:00'");
    }
  }

  @Override
  public long longestRow() {
    return packetBytes - STATEMENT_OVERHEAD - 12L * plan.columns().size();
  }

  @Override
  protected int rowsPerInsert() {
    return mariadb ? 1 : 100;
  }

  @Override
  protected String differs(int cell, String source) {
    StoredColumn column = plan.columns().get(cell);
    if (column.sqlType().equals("json")) {
      return "NOT " + stored(cell) + " <=> CAST(" + source + " AS JSON)";
    }
    boolean collated = column.sqlType().matches("\\w*(char|text)\\b.*");
    return "NOT ("
        + (collated
            ? "CAST(CONVERT("
                + stored(cell)
                + " USING utf8mb4) AS BINARY) <=> CAST("
                + source
                + " AS BINARY)"
            : stored(cell) + " <=> " + source)
        + ")";
  }
}
