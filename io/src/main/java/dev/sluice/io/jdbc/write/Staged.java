package dev.sluice.io.jdbc.write;

import dev.sluice.flow.Count;
import dev.sluice.flow.Notes;
import dev.sluice.flow.spill.Entry;
import dev.sluice.flow.spill.KeyRange;
import dev.sluice.flow.spill.Merge;
import dev.sluice.flow.spill.SortedRuns;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.io.jdbc.Stretch;
import java.io.IOException;
import java.util.List;

/** A load's rows, in the order in which they are applied, and how they are dealt out to writers. */
record Staged(Load load, SortedRuns runs, long rows, int writers) {
  private static final long LEAST_BYTES_PER_WRITER = 2 << 20;
  private static final long DIGEST_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 1 << 30);

  /** Keys that were sorted in the hope that all were plain go back to input order if one is not. */
  static Staged of(Load load, Notes notes, WorkFolder work, int parallelism) throws IOException {
    SortedRuns runs = notes.runs(load.staged(), work);
    long rows =
        notes.count(load.step(), Count.IN)
            - notes.count(load.step(), Count.FILTERED)
            - notes.count(load.step(), Count.REJECTED);
    if (!load.dryRun() && !notes.facts(load.oddKeys()).isEmpty()) {
      return new Staged(load.unsorted(), runs.withoutGroups(work), rows, 1);
    }
    int most = load.isSorted() ? Math.min(parallelism, load.database().dialect().mostWriters()) : 1;
    return new Staged(
        load, runs, rows, (int) Math.min(most, 1 + runs.bytes() / LEAST_BYTES_PER_WRITER));
  }

  /** As many for each writer as it takes for a {@link Stretch} to have room. */
  List<KeyRange> lanes() {
    long each = load.isSorted() && load.meetsRows() ? 1 + rows * 5 / 4 / writers / room() : 1;
    return runs.ranges((int) (each * writers));
  }

  /** What one of so many lanes will apply. */
  Stretch stretch(KeyRange lane, int lanes) throws IOException {
    if (!load.isSorted()) {
      return Stretch.UNKNOWN;
    }
    try (Merge rest = runs.open(new KeyRange(lane.to(), ""))) {
      Entry beyond = lane.to().isEmpty() ? null : rest.next();
      return new Stretch(rows / lanes, beyond == null ? null : new StagedRow(beyond), room());
    }
  }

  private int room() {
    return (int) (DIGEST_BYTES / writers / Stretch.BYTES_PER_ROW);
  }
}
