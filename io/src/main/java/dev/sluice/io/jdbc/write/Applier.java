package dev.sluice.io.jdbc.write;

import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.model.Cause;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Takes batches of rows to a table, within the session's transaction. */
interface Applier {
  /**
   * What a batch came to.
   *
   * @param refusals why rows were refused
   */
  record Outcome(Counts counts, Map<StagedRow, Cause> refusals) {}

  Outcome apply(List<StagedRow> batch) throws SQLException;
}
