package dev.sluice.io.jdbc.mariadb;

import dev.sluice.io.jdbc.LoadPlan;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.io.jdbc.StoredColumn;
import dev.sluice.io.jdbc.TableStatements;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Loads by prepared statements, which the driver sends in bulk. LOAD DATA LOCAL is no quicker on
 * sorted rows, is often switched off, and turns errors into warnings.
 */
final class MariadbStatements extends TableStatements {
  private static final int STATEMENT_OVERHEAD = 1024;

  private static final int ROWS_PER_STATEMENT = 100;

  private final boolean mariadb;
  private final boolean searchesKey;
  private boolean upserts;
  private final long packetBytes;

  MariadbStatements(Session session, LoadPlan plan) throws SQLException {
    super(session, plan);
    mariadb = MariadbDialect.isMariadb(session);
    packetBytes = session.number("SELECT @@max_allowed_packet");
    searchesKey =
        plan.keyIndex().isPresent()
            && MariadbCatalog.treeIndexes(session, plan.table().name())
                .contains(plan.keyIndex().get().name());
    upserts =
        searchesKey
            && !plan.compared().isEmpty()
            && MariadbCatalog.leavesSameRowsAlone(session, plan.table().name())
            && plan.table().columns().stream()
                .filter(column -> column.filling() == StoredColumn.Filling.REQUIRED)
                .allMatch(column -> plan.names(plan.all()).contains(column.name()));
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
    return mariadb ? 1 : ROWS_PER_STATEMENT;
  }

  /** Rows in key order have a table with one unique index, so only their key can clash. */
  @Override
  public Optional<Upserted> upsert(List<StagedRow> rows) throws SQLException {
    if (!upserts) {
      return Optional.empty();
    }
    List<StagedRow> firsts =
        IntStream.range(0, rows.size())
            .filter(i -> !StagedRow.repeatsKey(rows, i))
            .mapToObj(rows::get)
            .toList();
    long inserted = firsts.size() - countStored(firsts);
    session.execute("SET @sluice_updated = 0");
    try {
      insert(rows, ROWS_PER_STATEMENT, onDuplicateKey());
    } catch (SQLException e) {
      // The user may only update, or a check may refuse the defaults that each row is tried with.
      upserts = false;
      if (session.dialect().isRefusedAccess(e)) {
        return Optional.empty();
      }
      throw e;
    }
    return Optional.of(new Upserted(inserted, session.number("SELECT @sluice_updated")));
  }

  /** Assignments take effect from left to right. The first counts a row that differs. */
  private String onDuplicateKey() {
    IntFunction<String> given = cell -> "VALUES(" + column(cell) + ")";
    IntFunction<String> ifDifferent =
        cell -> "IF(" + differs(given) + ", " + given.apply(cell) + ", " + column(cell) + ")";
    String counter = column(plan.compared().get(0));
    return " ON DUPLICATE KEY UPDATE "
        + "%s = IF(@sluice_updated := @sluice_updated + %s, %s, %s), "
            .formatted(counter, differs(given), counter, counter)
        + list(
            both(plan.touched(), plan.compared()),
            ", ",
            cell ->
                column(cell)
                    + " = "
                    + (plan.touched().contains(cell) ? ifDifferent : given).apply(cell));
  }

  /** Statistics lag behind a load, and could have each lookup scan the table. */
  @Override
  protected String keyLookup(int keys) {
    if (!searchesKey) {
      return super.keyLookup(keys);
    }
    return "SELECT 0, "
        + list(plan.key(), ", ", this::spelled)
        + " FROM "
        + table
        + " FORCE INDEX ("
        + session.dialect().quote(plan.keyIndex().orElseThrow().name())
        + ") WHERE "
        + String.join(" OR ", Collections.nCopies(keys, sameKey(cell -> "?")));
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
            ? utf8Bytes(stored(cell)) + " <=> " + utf8Bytes(source)
            : stored(cell) + " <=> " + source)
        + ")";
  }

  private static String utf8Bytes(String text) {
    return "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)";
  }
}
