package dev.sluice.pipelines.history;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;

/** The run's page, as headless Chromium makes it out. */
public class RunPageTest {
  @Rule public final Trial trial = new Trial();

  @Test
  public void drawsTheRowsOnEachEdgeAndKeepsRecordsAsText() throws Exception {
    trial.file("names.csv", "n,name\n1,one\n2,two\n");
    trial.file(
        "in.csv", "n\n1\n2\n3\n4\n5\n6\n<script>document.title='taken'</script><img src=x>\n");
    trial.run(
        3,
        """
        - read: in.csv
        - name: <b>numbers</b>
          add: {n: 'n::int'}
        - route: {branches: [{name: low, when: n < 5, steps: [{filter: n > 1}]}]}
        - lookup: {from: names.csv, match: [n], missing: keep}
        - write: out.csv
        """);
    trial.sluice(0, "runs", "last", "--html", "pages/run.html");
    String page = inChromium(trial.path("pages/run.html"));
    // Into add, route and its branch; out of the branch and past it; the lookup's source; the end.
    assertThat(
        Pattern.compile("<tspan class=\"rows\">(\\d+)<")
            .matcher(page)
            .results()
            .map(edge -> edge.group(1))
            .toList(),
        contains("7", "6", "4", "3", "2", "2", "5"));
    assertThat(
        page,
        stringContainsInOrder(
            "<title>job.yaml: completed",
            "&lt;b&gt;numbers",
            "pipeline",
            "in.csv:8",
            "<code>&lt;script&gt;document.title"));
    assertThat(Pattern.compile("<(script|img|link|iframe)").matcher(page).find(), is(false));
  }

  private String inChromium(Path page) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getenv().getOrDefault("CHROMIUM", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + trial.path("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(trial.path("dom").toFile())
            .redirectError(trial.path("log").toFile())
            .start();
    try {
      assertThat("Chromium ends", browser.waitFor(2, TimeUnit.MINUTES), is(true));
      assertThat(trial.text("log"), browser.exitValue(), is(0));
    } finally {
      browser.destroyForcibly();
    }
    return trial.text("dom");
  }
}
