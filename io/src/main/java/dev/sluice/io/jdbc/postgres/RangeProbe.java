package dev.sluice.io.jdbc.postgres;

import static java.util.Objects.requireNonNull;

import dev.sluice.io.jdbc.LoadPlan;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.StagedRow;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Finds unchanged rows without sending them: it has the table print the batch's range of keys, and
 * a staged line that comes back byte for byte is stored as it is. It proves nothing of the other
 * rows, and rests while it finds few.
 */
final class RangeProbe {
  private static final int FEWEST_ROWS = 500;
  private static final int RESTING_BATCHES = 20;

  private final Session session;
  private final LoadPlan plan;
  private int resting;

  RangeProbe(Session session, LoadPlan plan) {
    this.session = session;
    this.plan = plan;
  }

  /** The indexes of rows, which are in key order, that the table is known to hold. */
  BitSet unchanged(List<StagedRow> rows) throws SQLException {
    BitSet found = new BitSet();
    if (rows.size() < FEWEST_ROWS || !plan.touched().isEmpty() || resting-- > 0) {
      return found;
    }
    int[] byHash = new int[Integer.highestOneBit(rows.size()) * 4];
    for (int i = 0; i < rows.size(); i++) {
      int slot = rows.get(i).lineHash() & (byHash.length - 1);
      while (byHash[slot] != 0
          && !rows.get(byHash[slot] - 1).entry().sameGroup(rows.get(i).entry())) {
        slot = (slot + 1) & (byHash.length - 1);
      }
      byHash[slot] = i + 1;
    }
    PGConnection connection = session.connection().unwrap(PGConnection.class);
    String key = session.dialect().quote(plan.names(plan.key()));
    CopyOut copy =
        connection
            .getCopyAPI()
            .copyOut(
                "COPY (SELECT "
                    + session.dialect().quote(plan.names(plan.all()))
                    + " FROM "
                    + session.dialect().quote(plan.table().name())
                    + " WHERE ("
                    + key
                    + ") >= "
                    + keyOf(rows.get(0), connection)
                    + " AND ("
                    + key
                    + ") <= "
                    + keyOf(rows.get(rows.size() - 1), connection)
                    + " ORDER BY "
                    + key
                    + " LIMIT "
                    + 2 * rows.size()
                    + ") TO STDOUT");
    for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
      for (int slot = StagedRow.hash(line, 0) & (byHash.length - 1);
          byHash[slot] != 0;
          slot = (slot + 1) & (byHash.length - 1)) {
        if (rows.get(byHash[slot] - 1).hasLine(line)) {
          found.set(byHash[slot] - 1);
        }
      }
    }
    resting = 3 * found.cardinality() < rows.size() ? RESTING_BATCHES : 0;
    return found;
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
