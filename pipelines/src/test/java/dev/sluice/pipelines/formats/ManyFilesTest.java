package dev.sluice.pipelines.formats;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.sluice.pipelines.Trial;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;

/** A thousand small files of 200 columns fit a small heap. */
public class ManyFilesTest {
  private static final int FILES = 1000;

  @Rule public final Trial trial = new Trial();

  @Test(timeout = 300_000)
  public void filesOfOneLayoutAreReadOnFlink() throws Exception {
    List<String> numbers = IntStream.range(0, 200).mapToObj(String::valueOf).toList();
    String header = "column " + String.join(",column ", numbers) + "\n";
    String row = String.join(",", numbers) + "\n";
    trial.file("in.csv", header + row);
    trial.run(0, "- read: in.csv\n- write: in/0.ods");
    for (int i = 1; i < FILES; i++) {
      Files.copy(trial.path("in/0.ods"), trial.path("in/" + i + ".ods"));
    }
    trial.job("- read: in/*.ods\n- validate: {first: column_0 = '0'}\n- write: out.csv");
    int status = trial.start("run", "job.yaml", "--runner", "flink").waitFor();
    assertThat(trial.text("output"), status, is(0));
    assertThat(trial.text("out.csv").equals(header + row.repeat(FILES)), is(true));
  }
}
