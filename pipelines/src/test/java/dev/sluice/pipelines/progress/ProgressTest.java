package dev.sluice.pipelines.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.startsWith;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.flow.step.Host;
import dev.sluice.pipelines.LocalApi;
import dev.sluice.pipelines.Trial;
import dev.sluice.pipelines.cli.Sluice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.hamcrest.Matchers;
import org.junit.Rule;
import org.junit.Test;

/** What standard error shows while a job runs. */
public class ProgressTest {
  @Rule public final Trial trial = new Trial();

  /** Runs a job that an API holds up until the messages match. */
  private String messages(boolean terminal, Map<String, String> environment, String awaited)
      throws IOException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Pattern pattern = Pattern.compile(awaited);
    long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
    try (LocalApi api =
        new LocalApi(
            request -> {
              while (!pattern.matcher(err.toString(UTF_8)).find() && System.nanoTime() < deadline) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
              }
              return LocalApi.Reply.ok("");
            })) {
      trial.file("in.csv", "n\n1\n2,too wide\n3\n");
      trial.job("- read: in.csv\n- http: " + api.url());
      Host host =
          new Host(
              trial.path(""),
              environment,
              new PrintStream(OutputStream.nullOutputStream()),
              new StatusStream(err, terminal, environment));
      assertThat(Sluice.execute(host, "run", "job.yaml"), is(3));
    }
    assertThat(err.toString(UTF_8), Matchers.matchesPattern("(?s).*" + awaited + ".*"));
    return err.toString(UTF_8);
  }

  @Test
  public void aTerminalGetsABarThatIsGoneBeforeTheSummary() throws IOException {
    assertThat(
        messages(true, Map.of(), "job: reading \033\\[36m█.* \\d+%, 3 rows.*1 rejected"),
        containsString("\r\033[Kjob: completed"));
  }

  @Test
  public void noColorLeavesTheBarPlain() throws IOException {
    assertThat(
        messages(true, Map.of("NO_COLOR", "1"), "job: reading █"), not(containsString("[0m")));
  }

  @Test
  public void aLogGetsPlainLines() throws IOException {
    assertThat(
        messages(
            false, Map.of("SLUICE_PROGRESS", "1"), "job: reading \\d+%, 3 rows.*1 rejected, .*\n"),
        allOf(not(containsString("\033")), not(containsString("\r"))));
  }

  @Test
  public void aRunShorterThanTheIntervalShowsOnlyItsSummary() throws IOException {
    assertThat(messages(false, Map.of("SLUICE_PROGRESS", "600"), ""), startsWith("job: completed"));
  }
}
