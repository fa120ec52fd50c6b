package dev.sluice.pipelines.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs programs in a folder, with some variables added to the environment. */
record Shell(Path directory, Map<String, String> environment) {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  record Printed(String out, String err) {}

  Shell with(Map<String, String> more) {
    return new Shell(
        directory,
        ImmutableMap.<String, String>builder().putAll(environment).putAll(more).buildKeepingLast());
  }

  /** Asserts the exit status. */
  Printed run(int status, String... command) {
    try {
      Path out = Files.createTempFile(directory, "out", null);
      Path err = Files.createTempFile(directory, "err", null);
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().remove("SLUICE_HOME");
      builder.environment().putAll(environment);
      Process process = builder.start();
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
      }
      Printed printed = new Printed(Files.readString(out), Files.readString(err));
      assertThat(printed.err(), process.exitValue(), is(status));
      return printed;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
