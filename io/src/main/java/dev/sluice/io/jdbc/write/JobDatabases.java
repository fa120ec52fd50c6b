package dev.sluice.io.jdbc.write;

import dev.sluice.flow.step.Binding;
import dev.sluice.io.jdbc.Database;
import dev.sluice.model.Mistake;
import java.util.HashMap;
import java.util.Map;

/** The databases that one job writes, and what its reads must know of those writes. */
public final class JobDatabases {
  private final Map<String, DatabaseTarget> targets = new HashMap<>();
  private boolean incremental;
  private boolean createsTable;

  DatabaseTarget target(Database database, Binding binding) {
    database.requireOnWorkers(Database.Access.WRITE, binding);
    return targets.computeIfAbsent(
        database.shown(), unused -> binding.join(new DatabaseTarget(database, binding)));
  }

  /** Notes that the job reads only what is new since its last run. */
  public void readsIncrementally() {
    incremental = true;
  }

  void checkMode(Mode mode) {
    if (incremental && mode != Mode.UPSERT) {
      throw new Mistake(
          "a read with a cursor gives some rows twice and most not at all, so the write must be an"
              + " upsert with a key");
    }
  }

  void noteNewTable() {
    createsTable = true;
  }

  /** Whether a target is new, and so has none of the rows that earlier runs wrote. */
  public boolean createsTable() {
    return createsTable;
  }
}
