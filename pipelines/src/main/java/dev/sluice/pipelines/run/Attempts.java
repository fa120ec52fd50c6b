package dev.sluice.pipelines.run;

import dev.sluice.flow.Notes;
import dev.sluice.flow.beam.Wiring;
import java.io.IOException;
import java.util.Set;

/**
 * Runs a pipeline again when a worker is lost, where Flink cannot: with pipelined exchanges it
 * would wait for as many slots as the job began with.
 */
final class Attempts {
  private static final int MOST = 5;

  /** One run of the whole pipeline. */
  @FunctionalInterface
  interface Attempt {
    Notes run(RunOptions options) throws IOException;
  }

  private Attempts() {}

  static Notes outlivingWorkers(RunOptions options, Attempt attempt) throws IOException {
    if (Runners.exchange(options) == Wiring.Exchange.BLOCKING) {
      return attempt.run(options);
    }
    Cluster cluster = new Cluster(options.flinkMaster().orElseThrow());
    for (int number = 1; ; number++) {
      Set<String> workers = cluster.workers();
      try {
        return attempt.run(
            options.withParallelism(
                Math.min(options.settings().parallelism(), cluster.slots().total())));
      } catch (RuntimeException e) {
        if (number == MOST || cluster.livingWorkers().containsAll(workers)) {
          throw e;
        }
      }
    }
  }
}
