package dev.sluice.io.jdbc.write;

import static java.util.Objects.requireNonNullElse;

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
  private static final int USUAL_ROWS = 25_000;
  private static final int USUAL_BYTES = 8 << 20;

  /** What a row takes in the heap beside its bytes. */
  private static final int ROW_OVERHEAD = 80;

  private static final long MOST_GROWN_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 5, 256 << 20);
  private static final int MOST_VERSIONS = 200;

  /**
   * Where a batch ends.
   *
   * @param growth how many times larger than the first a later batch may be
   * @param repeats the most rows of one key
   */
  record Limits(int rows, int growth, int repeats) {
    static final Limits USUAL = new Limits(USUAL_ROWS, 1, Integer.MAX_VALUE);
    static final Limits SINGLE_ROWS = new Limits(1, 1, 1);

    /**
     * In a heap of row versions, a larger batch changes more rows in each page that it visits, and
     * each update of a row passes over all the versions that its transaction has left.
     */
    static Limits of(Load load, int lanes) {
      boolean versioned = load.database().dialect().keepsVersionsInHeap() && load.isSorted();
      boolean grows = versioned && load.batchSize() == null && load.meetsRows();
      return new Limits(
          requireNonNullElse(load.batchSize(), USUAL_ROWS),
          grows ? (int) Math.max(1, MOST_GROWN_BYTES / lanes / USUAL_BYTES) : 1,
          versioned ? MOST_VERSIONS : Integer.MAX_VALUE);
    }
  }

  private final Merge entries;
  private final Limits limits;
  private int size = 1;

  Batches(SortedRuns staged, KeyRange range, Limits limits) {
    this.entries = staged.open(range);
    this.limits = limits;
  }

  /** The next batch, which is empty after the last. */
  List<StagedRow> next() throws IOException {
    // A batch that has grown is bounded by its bytes alone.
    int rows = size == 1 ? limits.rows() : Integer.MAX_VALUE;
    long room = (long) size * USUAL_BYTES;
    size = Math.min(2 * size, limits.growth());
    List<StagedRow> batch = new ArrayList<>();
    Entry previous = null;
    for (int repeats = 0; batch.size() < rows && room > 0 && repeats < limits.repeats(); ) {
      Entry entry = entries.next();
      if (entry == null) {
        break;
      }
      batch.add(new StagedRow(entry));
      room -= entry.bytes().length + ROW_OVERHEAD;
      repeats = previous != null && entry.sameGroup(previous) ? repeats + 1 : 0;
      previous = entry;
    }
    return batch;
  }

  @Override
  public void close() throws IOException {
    entries.close();
  }
}
