package dev.sluice.pipelines.cluster;

import static java.util.Objects.requireNonNullElse;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.emptyString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import com.google.common.collect.Iterables;
import dev.sluice.pipelines.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** The archive, as a user unpacks it. Run by {@code scripts/package --test}. */
public class ArchiveIT {
  @Rule public final Trial trial = new Trial();

  /** This JVM's home, and that of any Java 25 in the usual place. */
  private static List<String> javaHomes() {
    return Stream.concat(
            Stream.of(System.getProperty("java.home")),
            Stream.of(requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]))
                .filter(home -> home.getName().contains("-25-"))
                .map(File::toString)
                .limit(1))
        .toList();
  }

  @Test
  public void itRunsTheExampleReadOnlyAndUnderAPathWithSpaces() throws IOException {
    File[] archives =
        Trial.ROOT
            .resolve("pipelines/target")
            .toFile()
            .listFiles((folder, name) -> name.endsWith(".tar.gz"));
    Path home = Files.createDirectory(trial.path("my programs"));
    Shell shell =
        new Shell(trial.path(""), Map.of("XDG_CACHE_HOME", trial.path("cache").toString()));
    shell.run(
        0,
        "tar",
        "-xzf",
        Iterables.getOnlyElement(List.of(archives)).toString(),
        "--strip-components=1",
        "-C",
        home.toString());
    shell.run(0, "chmod", "-R", "a-w", home.toString());
    // Root could write all the same.
    String[] listing = {"find", home.toString(), "-printf", "%p %s %T@\\n"};
    String unpacked = shell.run(0, listing).out();
    Path example = home.resolve("testdata/customers");
    for (String java : javaHomes()) {
      for (String runner : List.of("direct", "flink")) {
        Shell.Printed printed =
            shell
                .with(Map.of("JAVA_HOME", java))
                .run(
                    0,
                    home.resolve("bin/sluice").toString(),
                    "run",
                    example.resolve("job.yaml").toString(),
                    "file=" + example.resolve("customers.csv"),
                    "--runner",
                    runner);
        assertThat(java, printed.out(), is(emptyString()));
        assertThat(java, printed.err(), containsString("200 rows read, 0 rejected"));
        assertThat(java, printed.err().toLowerCase(Locale.ROOT), not(containsString("warn")));
        assertThat(trial.text("out/subscribed.csv").lines().count(), is(88L));
        Files.delete(trial.path("out/subscribed.csv"));
      }
    }
    assertThat(shell.run(0, listing).out(), is(unpacked));
    shell.run(0, "chmod", "-R", "u+w", home.toString());
  }
}
