package dev.sluice.io.jdbc.write;

import dev.sluice.flow.spill.Entry;
import dev.sluice.flow.spill.KeyRange;
import dev.sluice.flow.spill.Merge;
import dev.sluice.flow.spill.SortedRuns;
import dev.sluice.io.jdbc.StagedRow;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Cuts a range of staged rows into batches. */
final class Batches implements Closeable {
  private static final int MOST_BYTES = 8 << 20;

  private final Merge entries;
  private final int mostRows;
  private final int mostRepeats;

  /** A batch also ends once one key has come so many times in a row. */
  Batches(SortedRuns staged, KeyRange range, int mostRows, int mostRepeats) {
    this.entries = staged.open(range);
    this.mostRows = mostRows;
    this.mostRepeats = mostRepeats;
  }

  /** The next batch, which is empty after the last. */
  List<StagedRow> next() throws IOException {
    List<StagedRow> batch = new ArrayList<>();
    Entry previous = null;
    for (int bytes = 0, repeats = 0;
        batch.size() < mostRows && bytes < MOST_BYTES && repeats < mostRepeats; ) {
      Entry entry = entries.next();
      if (entry == null) {
        break;
      }
      batch.add(new StagedRow(entry));
      bytes += entry.bytes().length;
      repeats = previous != null && entry.sameGroup(previous) ? repeats + 1 : 1;
      previous = entry;
    }
    return batch;
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }
}
