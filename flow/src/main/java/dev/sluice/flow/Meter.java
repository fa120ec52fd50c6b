package dev.sluice.flow;

import dev.sluice.flow.spill.WorkFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How far a job has come, told batch by batch. It is for show only: it hears just the workers in
 * this process, and a retried task counts twice.
 */
public final class Meter implements AutoCloseable {
  private static final Map<WorkFolder, Meter> WATCHED = new ConcurrentHashMap<>();

  private final WorkFolder work;
  private final Map<Integer, Long> toLoad = new HashMap<>();
  private final Map<List<Integer>, Long> loaded = new HashMap<>();
  private long rows;
  private long bytes;
  private long rejected;

  /** The counts at one moment. */
  public record Counted(long rows, long bytes, long rejected, long toLoad, long loaded) {}

  private Meter(WorkFolder work) {
    this.work = work;
  }

  /** Listens, until it is closed, to the job that uses the folder. */
  public static Meter watch(WorkFolder work) {
    return WATCHED.computeIfAbsent(work, Meter::new);
  }

  /** The job's meter, or one that nobody looks at. */
  public static Meter of(WorkFolder work) {
    return WATCHED.getOrDefault(work, new Meter(work));
  }

  synchronized void read(long moreRows, long moreBytes) {
    rows += moreRows;
    bytes += moreBytes;
  }

  public synchronized void rejected(long more) {
    rejected += more;
  }

  /** A step starts to write so many rows to its table. */
  public synchronized void loading(int step, long all) {
    toLoad.put(step, all);
  }

  /** One of a step's writers is done with so many rows in all. */
  public synchronized void loaded(int step, int writer, long soFar) {
    loaded.put(List.of(step, writer), soFar);
  }

  public synchronized Counted counted() {
    return new Counted(rows, bytes, rejected, sum(toLoad), sum(loaded));
  }

  private static long sum(Map<?, Long> counts) {
    return counts.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public void close() {
    WATCHED.remove(work);
  }
}
