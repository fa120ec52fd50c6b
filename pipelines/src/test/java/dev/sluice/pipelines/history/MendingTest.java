package dev.sluice.pipelines.history;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;

import com.google.common.collect.Iterables;
import dev.sluice.pipelines.LocalApi;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.hamcrest.Matchers;
import org.junit.Rule;
import org.junit.Test;

/** {@code sluice rejects}: what comes back is what the job can read again. */
public class MendingTest {
  private static final String CAST = "- read: %s\n- add: {n: 'n::int'}\n- write: out.jsonl";

  @Rule public final Trial trial = new Trial();

  private List<String> mend() throws IOException {
    return trial.sluice(0, "rejects", "last", "--to", "mend").out().lines().toList();
  }

  /** The rows that a read gives, as JSON Lines. */
  private String rows(String read) throws IOException {
    trial.run(0, "- read: " + read + "\n- write: seen.jsonl");
    return trial.text("seen.jsonl");
  }

  @Test
  public void textComesBackByteForByteAfterTheSourceHasGone() throws IOException {
    for (String encoding : List.of("UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE")) {
      String head = (encoding.startsWith("UTF") ? "\ufeff" : "") + "sep=;\r\nn;s\r\n";
      String bad = "x;\"Käse;\r\ngrün\"\r\n";
      trial.file(
          "in.csv", (head + "1;a\r\n" + bad + "2;b\r\ny;\"open\r\n3;c\r\nz;é").getBytes(encoding));
      trial.run(
          3,
          CAST.formatted("{file: in.csv, archive: done, encoding: " + encoding + "}"),
          "--split-size",
          "9");
      assertThat(trial.exists("in.csv"), is(false));
      trial.sluice(0, "rejects", "last", "--to", encoding);
      assertThat(
          encoding,
          Files.readAllBytes(trial.path(encoding + "/in.csv")),
          is((head + bad + "y;\"open\r\nz;é").getBytes(encoding)));
    }
  }

  @Test
  public void aRecordPastTheLimitComesBackWhole() throws IOException {
    String huge = "x".repeat(17 << 20);
    trial.file("in.csv", "n\n1\n" + huge + "\n2\n");
    trial.file("in.json", "[{\"n\":1},{\"n\":\"" + huge + "\"}]");
    trial.run(
        3,
        """
        jobs:
        - steps: [{read: in.csv}, {write: a.csv}]
        - steps: [{read: in.json}, {write: b.csv}]\
        """);
    mend();
    assertThat(trial.text("mend/in.csv").equals("n\n" + huge + "\n"), is(true));
    assertThat(trial.text("mend/in.json").equals("[\n{\"n\":\"" + huge + "\"}\n]\n"), is(true));
  }

  @Test
  public void everyFormatReadsBackAsItsRejectedRows() throws IOException {
    trial.file("source.csv", "n,s,d\n1,a,2024-01-31\nx,=b & <c>,2024-02-29\n2,c,\ny,,\n");
    for (String file :
        List.of("t.xlsx", "t.ods", "t.parquet", "t.json", "t.jsonl", "t.xml", "t.tsv.gz")) {
      trial.run(0, "- read: {file: source.csv, types: {d: date}}\n- write: " + file);
      trial.run(3, CAST.formatted(file));
      assertThat(mend(), contains("mend/" + file));
      assertThat(
          file,
          rows("mend/" + file),
          is(
              """
              {"n":"x","s":"=b & <c>","d":"2024-02-29"}
              {"n":"y","s":null,"d":null}
              """));
    }
  }

  @Test
  public void theOptionsOfTheReadStillFit() throws IOException {
    trial.file("titled.csv", "Stock,\n,\nn,s\n1,a\nx,b\n");
    for (String file : List.of("t.xlsx", "t.ods")) {
      trial.run(
          0,
          "- read: {file: titled.csv, header: false}\n- write: {file: "
              + file
              + ", sheet: Stock, header: false}");
    }
    trial.file(
        "t.json",
        "{\"other\":[1],\"data\":{\"items\":[{\"n\":1},{\"n\":\"x\", \"s\":\"b\"}]},\"more\":0}");
    trial.file("t.fixed", "title\n1 a\nx b\n");
    for (String read :
        List.of(
            "t.xlsx, sheet: Stock, skip: 1",
            "t.ods, sheet: Stock, skip: 1",
            "t.json, records: data.items",
            "t.fixed, skip: 1, widths: {n: 2, s: 1}")) {
      trial.run(3, CAST.formatted("{file: " + read + "}"));
      mend();
      assertThat(read, rows("{file: mend/" + read + "}"), is("{\"n\":\"x\",\"s\":\"b\"}\n"));
    }
  }

  @Test
  public void xmlKeepsItsNesting() throws IOException {
    trial.file(
        "t.xml",
        "<a><item n='1'/><item n='x'><tag>p</tag><tag>q</tag><to city='Ys'>home</to></item></a>");
    trial.run(3, CAST.formatted("{file: t.xml, row: item}"));
    mend();
    assertThat(
        rows("{file: mend/t.xml, row: item}"),
        is("{\"n\":\"x\",\"tag\":[\"p\",\"q\"],\"to\":{\"city\":\"Ys\",\"text\":\"home\"}}\n"));
  }

  @Test
  public void aRecordThatTwoBranchesRejectComesOnceAndNamesakesStayApart() throws IOException {
    trial.file("in/a/day.csv", "n\n1\nx\n");
    trial.file("in/b/day.csv", "n\ny\n2\n");
    String branch = "{steps: [{add: {n: 'n::int'}}]}";
    assertThat(
        trial
            .run(3, "- read: in/*/day.csv\n- split: {branches: [" + branch + ", " + branch + "]}")
            .rejects(),
        hasSize(4));
    assertThat(mend(), contains("mend/a/day.csv", "mend/b/day.csv"));
    assertThat(trial.text("mend/a/day.csv") + trial.text("mend/b/day.csv"), is("n\nx\nn\ny\n"));
  }

  @Test
  public void tablesAndApisGiveJsonLines() throws IOException {
    trial.file("in.csv", "n\n1\nx\n");
    trial.run(0, "- read: in.csv\n- write: {db: 'sqlite:s.db', table: stock}");
    try (LocalApi api =
        new LocalApi(request -> LocalApi.Reply.ok("[{\"n\":\"1\"},{\"n\":\"x\"}]"))) {
      for (String read :
          List.of("{db: 'sqlite:s.db', table: stock}", "{http: '" + api.url() + "/items'}")) {
        trial.run(3, CAST.formatted(read), "--runner", "direct");
        String file = Iterables.getOnlyElement(mend());
        assertThat(file, Matchers.endsWith(read.contains("http") ? "items.jsonl" : "stock.jsonl"));
        assertThat(trial.text(file), is("{\"n\":\"x\"}\n"));
      }
    }
  }

  @Test
  public void aResumedSequenceHasTheRejectsOfTheJobsThatItSkipped() throws IOException {
    trial.file("in.csv", "n\n1\nx\n");
    trial.run(
        1,
        """
        jobs:
        - steps: [{read: in.csv}, {add: {n: 'n::int'}}, {write: a.csv}]
        - steps: [{read: late.csv}, {write: b.csv}]\
        """);
    trial.file("late.csv", "n\n1\n");
    assertThat(trial.rerun(3).err(), containsString("resuming"));
    mend();
    assertThat(trial.text("mend/in.csv"), is("n\nx\n"));
  }

  @Test
  public void theSourceIsNeverOverwritten() throws IOException {
    trial.file("in.csv", "n\n1\nx\n");
    trial.run(3, CAST.formatted("in.csv"));
    assertThat(
        trial.sluice(2, "rejects", "last", "--to", ".").err(), containsString("in.csv exists"));
    assertThat(trial.text("in.csv"), is("n\n1\nx\n"));
  }
}
