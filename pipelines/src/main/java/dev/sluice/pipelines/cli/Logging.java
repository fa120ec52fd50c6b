package dev.sluice.pipelines.cli;

import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps the logs of runners and drivers off the terminal unless they are asked for. */
final class Logging {
  private Logging() {}

  /** Must come before anything logs. */
  static void configure(boolean verbose) {
    System.getProperties()
        .putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "off");
    // Flink logs the environment and options that it was started with.
    System.getProperties()
        .putIfAbsent(
            "org.slf4j.simpleLogger.log.org.apache.flink.runtime.util.EnvironmentInformation",
            "off");
    // Embedded Flink is still taking itself apart when the process ends, and its hooks trip over
    // that.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> {
          if (verbose || !thread.getName().startsWith("flink-")) {
            thrown.printStackTrace(System.err);
          }
        });
    Logger.getLogger("").setLevel(verbose ? Level.INFO : Level.OFF);
  }
}
