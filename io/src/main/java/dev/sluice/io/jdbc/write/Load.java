package dev.sluice.io.jdbc.write;

import dev.sluice.flow.RejectLimit;
import dev.sluice.flow.TooManyRejects;
import dev.sluice.flow.Topic;
import dev.sluice.io.jdbc.Database;
import dev.sluice.io.jdbc.KeyEquality;
import dev.sluice.io.jdbc.LoadPlan;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * All that the writer of one table needs to know.
 *
 * @param batchSize null unless the job gives one
 * @param isSorted whether rows are staged in the order of their keys, which indexes take far
 *     quicker, and not of the input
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
    @Nullable Integer batchSize,
    boolean isSorted,
    @Nullable Ledger ledger,
    String inputs,
    boolean checksValues,
    boolean carriesRows,
    boolean startsEmpty,
    boolean dryRun,
    RejectLimit rejectLimit)
    implements Serializable {

  Load unsorted() {
    return new Load(
        step,
        database,
        plan,
        mode,
        batchSize,
        false,
        ledger,
        inputs,
        checksValues,
        carriesRows,
        startsEmpty,
        dryRun,
        rejectLimit);
  }

  /** Whether the table may hold some of the keys when the first row comes. */
  boolean meetsRows() {
    return !startsEmpty && mode != Mode.REPLACE && !plan.key().isEmpty();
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

  /** Has a fact if some key is one that its {@link KeyEquality} does not cover. */
  Topic oddKeys() {
    return new Topic(step, "odd keys");
  }
}
