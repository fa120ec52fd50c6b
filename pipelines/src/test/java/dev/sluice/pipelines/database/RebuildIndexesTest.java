package dev.sluice.pipelines.database;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assume.assumeThat;

import com.google.common.collect.ImmutableList;
import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.function.Consumer;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Indexes that are set aside for a load come back as they were, however the run ends. */
@RunWith(Parameterized.class)
public class RebuildIndexesTest {
  private static final String LOAD =
      "- read: in.csv\n- write: {db: db, table: t, rebuild_indexes: true}";
  private static final ImmutableList<String> PLAIN = ImmutableList.of("By \"shop\"", "by_two");
  private static final ImmutableList<String> KEPT =
      ImmutableList.of("by_code", "by_parent", "falling");

  @Rule public final Trial trial = new Trial();
  @Parameterized.Parameter public TestDatabase.Kind kind;

  private TestDatabase db;
  private List<String> before;

  @Parameterized.Parameters(name = "{0}")
  public static List<TestDatabase.Kind> kinds() {
    return TestDatabase.BUILT_IN;
  }

  @Before
  public void createTable() throws IOException {
    db = trial.database(kind);
    db.sql(
        """
        create table p(id int primary key);
        create table t(id int primary key, shop varchar(20), total decimal(8,2), code int, parent int);
        create index "By ""shop\""" on t(shop);
        create index by_two on t(total, shop);
        create unique index by_code on t(code);
        create index falling on t(total desc);
        create index by_parent on t(parent)
        """
            .replace(
                "parent int)",
                kind == TestDatabase.Kind.SQLITE ? "parent int references p(id))" : "parent int)"));
    if (kind != TestDatabase.Kind.SQLITE) {
      db.sql("alter table t add foreign key (parent) references p(id)");
    }
    before = db.indexes("t");
    trial.file("in.csv", "id,shop,total,code\n1,a,1.50,7\n2,b,2.50,7\n3,c,3.50,8\n");
  }

  @Test
  public void theyAreBackAfterARunThatCompletesOrFails() throws IOException {
    assertThat(trial.run(3, LOAD).rejectedLines(), contains(3));
    assertThat(db.indexes("t"), is(before));
    trial.run(1, LOAD + "\nmax_rejects: 0");
    assertThat(db.indexes("t"), is(before));
    assertThat(db.query("select id from t where shop = 'c'"), contains("3"));
    assertThat(db.count("sluice_ledger"), is(0L));
  }

  @Test
  public void checkShowsWhichGoAndADryRunDropsNone() throws IOException {
    trial.run(0, LOAD, "--dry-run");
    assertThat(db.indexes("t"), is(before));
    String statements = trial.sluice(0, "check", "job.yaml").out();
    assertThat(statements, stringContainsInOrder("DROP INDEX", "by_two", "CREATE INDEX", "by_two"));
    KEPT.forEach(name -> assertThat(statements, not(containsString(name))));
  }

  @Test
  public void afterAKillAnyWriteRestoresThem() throws Exception {
    stopWhileLoading(Process::destroyForcibly);
    assertThat(
        db.indexes("t"),
        is(before.stream().filter(part -> PLAIN.stream().noneMatch(part::startsWith)).toList()));
    trial.run(
        3, "name: other\nsteps:\n- read: in.csv\n- write: {db: db, table: t, indexes: [shop]}");
    assertThat(db.indexes("t"), is(before));
  }

  @Test
  public void aTableThatWasDroppedSinceDoesNotInheritThem() throws Exception {
    stopWhileLoading(Process::destroyForcibly);
    db.sql("drop table t");
    trial.run(0, "- read: in.csv\n- write: {db: db, table: t}");
    assertThat(db.indexes("t"), is(empty()));
  }

  @Test
  public void anInterruptedRunSaysThatTheyAreMissing() throws Exception {
    stopWhileLoading(Process::destroy);
    assertThat(trial.text("output"), containsString("t lacks indexes"));
    trial.run(3, LOAD);
    assertThat(db.indexes("t"), is(before));
  }

  @Test
  public void aUserWhoCannotCreateThemDropsNoneAndCanStillWrite() throws Exception {
    assumeThat(kind, is(TestDatabase.Kind.POSTGRESQL));
    stopWhileLoading(Process::destroyForcibly);
    db.sql(
        """
        create role keeper login password 'x'; alter table t owner to keeper;
        grant all on sluice_ledger, p to keeper; revoke create on schema public from public
        """);
    String asKeeper =
        LOAD.replace("db: db", "db: '" + db.url().replace("postgres@", "keeper:x@") + "'");
    assertThat(
        trial.run(3, asKeeper.replace(", rebuild_indexes: true", "")).err(),
        containsString("t lacks indexes"));
    trial.run(3, LOAD);
    trial.run(3, asKeeper);
    assertThat(db.indexes("t"), is(before));
  }

  /** The job hangs in a request that is never answered. */
  private void stopWhileLoading(Consumer<Process> stop) throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      silent.setSoTimeout(60_000);
      trial.job(LOAD + "\n- http: {url: 'http://127.0.0.1:" + silent.getLocalPort() + "/'}");
      Process run = trial.start("run", "job.yaml");
      try (Socket unused = silent.accept()) {
        stop.accept(run);
        run.waitFor();
      }
    }
  }
}
