package dev.sluice.io.jdbc.write;

import dev.sluice.flow.Notes;
import dev.sluice.flow.spill.SortedRuns;
import dev.sluice.flow.spill.WorkFolder;
import java.io.IOException;

/** A load's rows, in the order in which they are applied. */
record Staged(Load load, SortedRuns runs) {
  /** Keys that were sorted in the hope that all were plain go back to input order if one is not. */
  static Staged of(Load load, Notes notes, WorkFolder work) throws IOException {
    SortedRuns runs = notes.runs(load.staged(), work);
    return load.dryRun() || notes.facts(load.oddKeys()).isEmpty()
        ? new Staged(load, runs)
        : new Staged(load.unsorted(), runs.withoutGroups(work));
  }
}
