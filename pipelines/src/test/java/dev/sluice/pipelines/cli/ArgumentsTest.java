package dev.sluice.pipelines.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.api.RowStep;
import dev.sluice.api.Values;
import dev.sluice.flow.step.Host;
import dev.sluice.pipelines.Trial;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;

/** What the commands make of their arguments. */
public class ArgumentsTest {
  @Rule public final Trial trial = new Trial();

  /** A user's class that cannot be initialised. */
  public static final class Unready implements RowStep {
    private static final long serialVersionUID = 1;

    static {
      start();
    }

    private static void start() {
      throw new IllegalStateException("no licence");
    }

    @Override
    public Values apply(Values row) {
      return row;
    }
  }

  @Test
  public void anArgumentThatIsNotUnderstoodShowsNoPassword() throws IOException {
    for (List<String> line :
        List.of(
            List.of("rn", "job.yaml", "pw=it's hunter2"),
            List.of("copy", "a.csv", "b.csv", "postgresql://localhost/shop?password=hunter2"),
            List.of("copy", "a.csv", "b.csv", "postgresql://etl:a= hunter2@localhost/shop"),
            List.of("schema", "a.json", "--to", "postgresql:/etl:hunter2@localhost/shop"))) {
      assertThat(
          trial.sluice(2, line.toArray(String[]::new)).err(),
          allOf(containsString("***"), not(containsString("hunter2"))));
    }
  }

  @Test
  public void theReportDoesNotReplaceTheRejects() throws IOException {
    trial.file("in.csv", "n\n1\n");
    assertThat(
        trial.sluice(2, "copy", "in.csv", "-", "--report", "r.json", "--rejects", "./r.json").err(),
        containsString("different files"));
    assertThat(trial.exists("r.json"), is(false));
  }

  @Test
  public void aClassThatCannotBeLoadedGetsAMessage() throws IOException {
    trial.file("in.csv", "n\n1\n");
    trial.job("- read: in.csv\n- java: {class: '" + Unready.class.getName() + "'}");
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream stream = new PrintStream(err, true, UTF_8);
    Host host = new Host(trial.path(""), Map.of(), stream, stream);
    assertThat(Sluice.execute(host, "check", "job.yaml"), not(0));
    assertThat(
        err.toString(UTF_8), allOf(containsString("no licence"), not(containsString("\tat "))));
  }

  @Test
  public void copyNamesNoTableAfterAPattern() throws IOException {
    trial.file("a.csv", "n\n1\n");
    trial.file("b[1].csv", "n\n2\n");
    for (String pattern : List.of("*.csv", "[ac].csv", "{a,c}.csv")) {
      assertThat(trial.sluice(2, "copy", pattern, "sqlite:s.db").err(), containsString("--table"));
    }
    trial.sluice(0, "copy", "b[1].csv", "sqlite:s.db");
    assertThat(trial.sluice(0, "copy", "sqlite:s.db", "-", "--table", "b[1]").out(), is("n\n2\n"));
  }

  @Test
  public void copyFindsAConnectionAsAJobDoes() throws IOException {
    trial.environment().put("SLUICE_DB_MY_SHOP", "sqlite:s.db");
    trial.file("a.csv", "n\n1\n");
    trial.sluice(0, "copy", "a.csv", "my-shop");
    assertThat(trial.sluice(0, "copy", "my-shop", "-", "--table", "a").out(), is("n\n1\n"));
  }

  @Test
  public void previewTellsXmlDataFromAnXmlJob() throws IOException {
    trial.file("shifts.xml", "<rows><row><loader>Ada</loader></row></rows>");
    assertThat(
        trial.sluice(0, "preview", "shifts.xml").out(), stringContainsInOrder("loader", "Ada"));
    trial.file("open.xml", "<jobs><job><loader>Bo</loader></job></jobs>");
    assertThat(
        trial.sluice(0, "preview", "open.xml", "--read", "row=job").out(),
        stringContainsInOrder("loader", "Bo"));
    String job = Trial.ROOT.resolve("testdata/xml/jobs/calendar.xml").toString();
    assertThat(
        trial.sluice(0, "preview", job, "dbname=sqlite:s.db").out(), containsString("yearmonth"));
  }

  @Test
  public void previewSaysWhichCountsOfRowsItCannotShow() throws IOException {
    trial.file("in.csv", "n\n1\n");
    assertThat(
        trial.sluice(2, "preview", "in.csv", "--rows", "-1").err(), containsString("at least 0"));
    assertThat(
        trial.sluice(0, "preview", "in.csv", "--rows", "5000").err(),
        containsString("only the first 1,000 rows"));
  }

  @Test
  public void initKeepsTheMarksOfAName() throws IOException {
    trial.file("in.csv", "पूरा नाम,Cafe\u0301\n1,2\n");
    trial.file("job.yaml", trial.sluice(0, "init", "in.csv").out());
    trial.rerun(0);
    assertThat(
        trial.sluice(0, "copy", "sqlite:in.db", "-", "--table", "in").out(),
        is("पूरा_नाम,cafe\u0301\n1,2\n"));
  }
}
