package dev.sluice.io.jdbc.write;

import dev.sluice.flow.RejectLimit;
import dev.sluice.flow.TooManyRejects;
import dev.sluice.flow.Topic;
import dev.sluice.io.jdbc.Database;
import dev.sluice.io.jdbc.LoadPlan;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All that the writer of one table needs to know.
 *
 * @param ledger null if the database lets none be made
 * @param inputs a digest of the job and of its files
 * @param checksValues whether a resumed run must have the same values too, and not just the same
 *     rows
 * @param carriesRows whether the stored rows go on to later steps
 * @param startsEmpty whether the table had no rows beforehand
 */
record Load(
    int step,
    Database database,
    LoadPlan plan,
    Mode mode,
    int batchSize,
    @Nullable Ledger ledger,
    String inputs,
    boolean checksValues,
    boolean carriesRows,
    boolean startsEmpty,
    boolean dryRun,
    RejectLimit rejectLimit)
    implements Serializable {

  /**
   * Whether rows are staged in the order of their keys, which indexes take far quicker, and not of
   * the input.
   */
  boolean isSorted() {
    return !plan.key().isEmpty() && (dryRun || plan.isOrderFree());
  }

  /** The failure of a replace or mirror that must not go ahead. */
  TooManyRejects unsafe(String reason) {
    return new TooManyRejects(
        mode.name().toLowerCase(Locale.ROOT)
            + " removed nothing from "
            + plan.table().name().name()
            + ", as "
            + reason);
  }

  Topic staged() {
    return new Topic(step, "staged");
  }

  Topic stored() {
    return new Topic(step, "stored");
  }

  Topic checksum() {
    return new Topic(step, "checksum");
  }
}
