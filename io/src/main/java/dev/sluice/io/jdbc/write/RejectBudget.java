package dev.sluice.io.jdbc.write;

import dev.sluice.flow.Notes;
import dev.sluice.flow.RejectLimit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps count of a job's rejects while the lanes of a load add to them, and lets one stop the
 * others.
 */
final class RejectBudget {
  private final RejectLimit limit;
  private final long read;
  private final AtomicLong rejected;
  private volatile boolean abandoned;

  RejectBudget(RejectLimit limit, Notes notes) {
    this.limit = limit;
    this.read = notes.read();
    this.rejected = new AtomicLong(notes.rejected());
  }

  /** Throws if so many more would be too many. */
  void check(long more) {
    limit.check(rejected.get() + more, read);
  }

  void spend(long more) {
    rejected.addAndGet(more);
  }

  void abandon() {
    abandoned = true;
  }

  boolean isAbandoned() {
    return abandoned;
  }
}
