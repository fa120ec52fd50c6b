package dev.sluice.pipelines.run;

import dev.sluice.flow.step.RunSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How to run a job.
 *
 * @param report where to copy the report
 * @param rejects where to copy the rejects
 * @param workDirectory where temporary files go, if not below the home folder
 * @param flinkMaster the host and port of a cluster
 * @param classpath the user's jars, for a cluster's workers
 * @param beamOptions further options for Beam, each as {@code --name=value}
 */
public record RunOptions(
    Runner runner,
    RunSettings settings,
    Optional<Path> report,
    Optional<Path> rejects,
    Optional<Path> workDirectory,
    Optional<String> flinkMaster,
    List<Path> classpath,
    List<String> beamOptions) {

  /**
   * Which runner; {@code AUTO} takes DirectRunner for small files and embedded Flink for all else.
   */
  public enum Runner {
    AUTO,
    DIRECT,
    FLINK
  }

  /** For a look at a job that writes nothing. */
  public static RunOptions harmless(boolean glance) {
    return new RunOptions(
        Runner.DIRECT,
        new RunSettings(1, RunSettings.DEFAULT_SPLIT_BYTES, true, false, glance),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of());
  }
}
