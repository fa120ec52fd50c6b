package dev.sluice.pipelines.run;

import dev.sluice.flow.spill.WorkFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.sdk.options.PipelineOptions;

/** Sets up the Flink runner. No other class names it, so that it can be left off the class path. */
final class Flink {
  /** Left to itself, the scheduler sizes each stage by the few bytes of its list of splits. */
  private static final String EVERYWHERE =
      """
      execution.batch.adaptive.auto-parallelism.enabled: false
      """;

  /** Nothing listens beyond loopback, and no temporary file outlives the work folder. */
  private static final String EMBEDDED =
      """
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      web.submit.enable: false
      heartbeat.timeout: 1 d
      pekko.ask.timeout: 10 min
      restart-strategy.type: none
      taskmanager.memory.managed.size: %2$d m
      taskmanager.network.sort-shuffle.min-buffers: 16
      io.tmp.dirs: '%1$s'
      web.tmpdir: '%1$s'
      """;

  private Flink() {}

  static void configure(PipelineOptions general, RunOptions run, WorkFolder work)
      throws IOException {
    Path folder = Files.createDirectories(work.file("flink"));
    Files.writeString(
        folder.resolve("config.yaml"),
        EVERYWHERE
            + String.format(
                Locale.ROOT,
                EMBEDDED,
                folder.toString().replace("'", "''"),
                16 * run.settings().parallelism()));
    FlinkPipelineOptions options = general.as(FlinkPipelineOptions.class);
    options.setRunner(FlinkRunner.class);
    options.setFlinkConfDir(folder.toString());
    options.setParallelism(run.settings().parallelism());
    // Batches are immutable, so chained steps need not copy them.
    options.setFasterCopy(true);
    options.setObjectReuse(true);
    options.setDisableMetrics(true);
    options.setFlinkMaster("[local]");
    // Naming a file keeps Beam from searching the whole class path for what to send.
    options.setFilesToStage(List.of(folder.resolve("config.yaml").toString()));
  }
}
