package dev.sluice.io.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.sluice.io.jdbc.LoadPlan;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.model.bytes.ByteSink;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Has the table print the range of keys that some rows span, which takes one visit to each page
 * where a lookup takes one for each row. The rows must be in key order.
 */
final class RangeProbe {
  private static final int FEWEST_ROWS = 500;
  private static final int RESTING_BATCHES = 8;

  /** How many stored rows are worth reading for each that is sought. */
  private static final int SPARSEST = 3;

  private final Session session;
  private final LoadPlan plan;
  private int resting;

  RangeProbe(Session session, LoadPlan plan) {
    this.session = session;
    this.plan = plan;
  }

  /**
   * The indexes of the rows whose lines come back byte for byte. That proves nothing of the others,
   * so the probe rests while it finds few.
   */
  BitSet unchanged(List<StagedRow> rows) throws SQLException {
    BitSet found = new BitSet();
    if (rows.size() >= FEWEST_ROWS && plan.touched().isEmpty() && resting-- <= 0) {
      scan(rows, plan.all(), StagedRow::writeLine, found::set);
      resting = SPARSEST * found.cardinality() < rows.size() ? RESTING_BATCHES : 0;
    }
    return found;
  }

  /** The rows in the order of their pages, if so many share a page that updates gain by it. */
  List<StagedRow> inStoredOrder(List<StagedRow> rows) throws SQLException {
    if (rows.size() < FEWEST_ROWS || 2L * rows.size() < pagesBeyondCache()) {
      return rows;
    }
    List<Integer> key = plan.key().stream().sorted().toList();
    List<StagedRow> ordered = new ArrayList<>(rows.size());
    BitSet placed = new BitSet();
    scan(
        rows,
        key,
        (row, out) -> row.writeLine(key, out),
        index -> {
          if (!placed.get(index)) {
            placed.set(index);
            ordered.add(rows.get(index));
          }
        });
    placed.flip(0, rows.size());
    placed.stream().forEach(index -> ordered.add(rows.get(index)));
    return ordered;
  }

  /** The table's pages, or a number beyond any batch if the server's cache holds them all. */
  private long pagesBeyondCache() throws SQLException {
    return session.number(
        """
        SELECT CASE WHEN pages > setting::bigint THEN pages ELSE 1 << 30 END
        FROM pg_settings, (SELECT pg_relation_size(?::regclass) / current_setting('block_size')::int) size(pages)
        WHERE name = 'shared_buffers'
        """,
        session.dialect().quote(plan.table().name()));
  }

  private void scan(
      List<StagedRow> rows,
      List<Integer> cells,
      BiConsumer<StagedRow, ByteSink> spelling,
      IntConsumer found)
      throws SQLException {
    LineIndex index = new LineIndex(rows, spelling);
    PGConnection connection = session.connection().unwrap(PGConnection.class);
    String key = "(" + session.dialect().quote(plan.names(plan.key())) + ")";
    // Naming ctid keeps the server from answering out of the index alone, in key order.
    CopyOut copy =
        connection
            .getCopyAPI()
            .copyOut(
                "COPY (SELECT "
                    + session.dialect().quote(plan.names(cells))
                    + " FROM "
                    + session.dialect().quote(plan.table().name())
                    + " WHERE "
                    + key
                    + " >= "
                    + keyOf(rows.get(0), connection)
                    + " AND "
                    + key
                    + " <= "
                    + keyOf(rows.get(rows.size() - 1), connection)
                    + " AND ctid <> '(0,0)' LIMIT "
                    + SPARSEST * rows.size()
                    + ") TO STDOUT");
    for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
      int row = index.find(line);
      if (row >= 0) {
        found.accept(row);
      }
    }
  }

  private String keyOf(StagedRow row, PGConnection connection) throws SQLException {
    @Nullable String[] cells = row.cells(plan.columns().size());
    StringJoiner literals = new StringJoiner(", ", "(", ")");
    for (int cell : plan.key()) {
      literals.add("'" + connection.escapeLiteral(requireNonNull(cells[cell])) + "'");
    }
    return literals.toString();
  }
}
