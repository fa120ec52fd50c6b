package dev.sluice.pipelines.cluster;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.LocalApi;
import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** What can be told of clusters, Beam options and credentials without a cluster. */
public class RunnerOptionsTest {
  private static final String COPY = "- read: in.csv\n- write: {db: 'sqlite:shop.db', table: t}";

  @Rule public final Trial trial = new Trial();

  @Before
  public void writeInput() throws IOException {
    trial.file("in.csv", "id\n1\n");
  }

  private String refusal(int status, String answer) throws IOException {
    try (LocalApi api = new LocalApi(request -> LocalApi.Reply.ok(answer))) {
      String err =
          trial.run(status, COPY, "--flink-master", api.url().replace("http://", "")).err();
      assertThat(trial.exists("shop.db"), is(false));
      return err;
    }
  }

  @Test
  public void aClusterThatCannotRunTheJobIsRefused() throws IOException {
    for (String version : List.of("1.20.1", "2.10.0")) {
      assertThat(
          refusal(2, "{\"flink-version\":\"" + version + "\",\"slots-total\":2}"),
          stringContainsInOrder(version, "needs Flink 2.1"));
    }
    assertThat(
        refusal(1, "{\"flink-version\":\"2.1.0\",\"slots-total\":0}"),
        containsString("no task managers"));
    assertThat(refusal(2, "<html>"), containsString("does not answer as Flink"));
    assertThat(trial.run(2, COPY, "--flink-master", "a b:c").err(), containsString("HOST:PORT"));
  }

  @Test
  public void beamOptionsAreCheckedBeforeAnyWrite() throws IOException {
    assertThat(
        trial.run(2, COPY, "--beam-option", "fasterCopi=true").err(), containsString("fasterCopy"));
    assertThat(
        trial.rerun(2, "--beam-option", "runner=FlinkRunner").err(), containsString("--runner"));
    assertThat(
        trial
            .rerun(2, "--runner=flink", "--beam-option", "flinkConfDir=" + trial.path("conf"))
            .err(),
        containsString("config.yaml"));
    assertThat(trial.exists("shop.db"), is(false));
  }

  @Test
  public void aUsersFlinkSettingsWin() throws IOException {
    trial.file("conf/config.yaml", "io.tmp.dirs: " + trial.path("spill"));
    trial.run(0, COPY, "--runner=flink", "--beam-option", "flinkConfDir=" + trial.path("conf"));
    assertThat(trial.exists("spill"), is(true));
  }

  @Test
  public void aPasswordReachesToTheLastAtSignOutsideTheParameters() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.POSTGRESQL);
    db.sql("create role odd superuser login");
    for (String password : List.of("p@ss/word", "123/Secret", "p@ss?word", "p?a=b")) {
      db.sql("alter role odd password '" + password + "'");
      String url = db.url().replace("postgres@", "odd:" + password + "@") + "?ApplicationName=a@b";
      assertThat(
          trial
              .run(
                  0,
                  "- read: {db: '"
                      + url
                      + "', query: \"select current_setting('application_name') as app\"}\n"
                      + "- write: '-'")
              .out(),
          is("app\na@b\n"));
    }
  }
}
