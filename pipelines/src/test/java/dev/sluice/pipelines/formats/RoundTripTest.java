package dev.sluice.pipelines.formats;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Any table comes back from each format as it went in, however the file is split. */
@RunWith(Parameterized.class)
public class RoundTripTest {
  private static final int ROWS = 400;

  @Rule public final Trial trial = new Trial();
  @Parameterized.Parameter public String extension;

  @Parameterized.Parameters(name = "{0}")
  public static List<String> extensions() {
    return List.of(
        "csv",
        "csv.gz",
        "tsv",
        "jsonl",
        "jsonl.gz",
        "json",
        "json.gz",
        "xlsx",
        "ods",
        "parquet",
        "xml",
        "xml.gz",
        "fixed",
        "fixed.gz");
  }

  @Test
  public void aRandomTableSurvives() throws IOException {
    boolean fixed = extension.startsWith("fixed");
    RandomTable table = RandomTable.of(extension.hashCode(), ROWS, !fixed);
    String types = "types: " + table.perColumn(table.types()::get);
    String file =
        "file: table." + extension + (fixed ? ", widths: " + table.perColumn(i -> 100L) : "");
    trial.file("in.jsonl", table.jsonLines());

    trial.run(
        0,
        "- read: {file: in.jsonl, " + types + "}\n- write: expected.jsonl\n- write: {" + file + "}",
        "--split-size",
        "50000");
    trial.run(
        0, "- read: {" + file + ", " + types + "}\n- write: back.jsonl", "--split-size", "30011");

    List<String> expected = Files.readAllLines(trial.path("expected.jsonl"));
    List<String> actual = Files.readAllLines(trial.path("back.jsonl"));
    assertThat(actual, hasSize(ROWS));
    for (int i = 0; i < actual.size(); i++) {
      assertThat(actual.get(i), is(expected.get(i)));
    }
  }
}
