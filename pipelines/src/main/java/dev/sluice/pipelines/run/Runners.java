package dev.sluice.pipelines.run;

import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.InvalidJob;
import java.io.IOException;
import java.util.OptionalLong;
import org.apache.beam.runners.direct.DirectOptions;
import org.apache.beam.runners.direct.DirectRunner;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/** Chooses a runner and sets it up. */
final class Runners {
  /** DirectRunner holds whole collections, at about forty times the size of the input. */
  private static final long MOST_DIRECT_BYTES =
      Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 128);

  private Runners() {}

  static boolean usesFlink(RunOptions options, OptionalLong inputBytes) {
    return options.flinkMaster().isPresent()
        || switch (options.runner()) {
          case FLINK -> true;
          case DIRECT -> false;
          case AUTO -> inputBytes.orElse(Long.MAX_VALUE) > MOST_DIRECT_BYTES && hasFlink();
        };
  }

  /** A program that uses Sluice as a library need not have it. */
  private static boolean hasFlink() {
    return Runners.class.getResource("/org/apache/beam/runners/flink/FlinkRunner.class") != null;
  }

  static PipelineOptions configure(String job, RunOptions run, boolean flink, WorkFolder work)
      throws IOException {
    PipelineOptions options;
    try {
      options =
          run.beamOptions().isEmpty()
              ? PipelineOptionsFactory.create()
              : PipelineOptionsFactory.fromArgs(run.beamOptions().toArray(String[]::new)).create();
    } catch (IllegalArgumentException e) {
      throw new InvalidJob("a Beam option is wrong: " + e.getMessage());
    }
    options.setJobName("sluice-" + job);
    options.setStableUniqueNames(PipelineOptions.CheckEnabled.OFF);
    if (flink && !hasFlink()) {
      throw new InvalidJob("the Flink runner is not on the class path");
    }
    if (flink) {
      Flink.configure(options, run, work);
    } else {
      configureDirect(options.as(DirectOptions.class), run);
    }
    return options;
  }

  private static void configureDirect(DirectOptions options, RunOptions run) {
    options.setRunner(DirectRunner.class);
    options.setTargetParallelism(run.settings().parallelism());
    boolean checks = Runners.class.desiredAssertionStatus();
    options.setEnforceImmutability(checks);
    options.setEnforceEncodability(checks);
  }
}
