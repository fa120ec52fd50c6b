package dev.sluice.pipelines.xml;

import static dev.sluice.pipelines.xml.Xml.csv;
import static dev.sluice.pipelines.xml.Xml.job;
import static dev.sluice.pipelines.xml.Xml.loader;
import static dev.sluice.pipelines.xml.Xml.query;
import static dev.sluice.pipelines.xml.Xml.transformer;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.is;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** XML jobs on each database. */
@RunWith(Parameterized.class)
public class XmlTablesTest {
  private static final Path EXAMPLES = Trial.ROOT.resolve("testdata/xml");
  private static final String TABLE =
      loader("Pdo", "dbname=db", "tablename=flat", "indexes=by_n: n");

  @Rule public final Trial trial = new Trial();
  private final TestDatabase.Kind kind;

  public XmlTablesTest(TestDatabase.Kind kind) {
    this.kind = kind;
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<TestDatabase.Kind> kinds() {
    return TestDatabase.BUILT_IN;
  }

  @Test
  public void theExamplesAndTheirYamlGiveTheSameTables() throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLES)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        trial.file(EXAMPLES.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    trial.file("all.yaml", trial.sluice(0, "convert", "all.xml").out());
    for (String job : List.of("all.xml", "all.yaml")) {
      TestDatabase db = trial.database(kind);
      db.sql(trial.text("shop.sql"));
      assertThat(
          trial.sluice(0, "etl:run", "--runner=direct", job, "dbname=db").out(),
          containsString("2\tAl Khan\t0\t5\tAl\tAl\tKhan\t0\n"));
      assertThat(
          db.query(
              "select id, name, issued, size from flat_invoices where total > 10.24 order by id"),
          contains("10|Zoë|2015-03-07|small", "12|O'Neil|2016-01-03|large"));
      assertThat(
          db.query(
              "select customer_id, customer_name, f_id, f_total from wide_invoices where f_id ="
                  + " 11"),
          contains("1|Zoë|11|3.75"));
      assertThat(
          db.query("select * from calendar order by 1"),
          contains(
              "20151228|2015|12|53|201512|4|20154|2015412|1|Monday|Y",
              "20160103|2016|1|53|201601|1|20161|2016101|7|Sunday|N",
              "20160109|2016|1|1|201601|1|20161|2016101|6|Saturday|N"));
      assertThat(
          db.query("select nickname, given, family, score from dealers order by id"),
          contains("Dee|Ada|de la Rue|129", "Al|Al|Khan|0"));
      assertThat(
          db.query("select * from products order by id"),
          contains("1|Kettle|19.95", "2|Rake|null"));
    }
  }

  @Test
  public void aTableTakesTheRowsShapeAndOutlivesAFailedLoad() throws IOException {
    TestDatabase db = trial.database(kind);
    trial.file("in.csv", "1\n");
    run(0, job(csv("n:integer"), TABLE));
    trial.file("in.csv", "2,ok\nthree,bad\n");
    run(1, job(csv("n:integer,word:string(3)"), TABLE));
    assertThat(db.query("select * from flat"), contains("1"));
    run(3, job(csv("n:integer,word:string(3)"), TABLE).replace("<job", "<job max_rejects='1'"));
    assertThat(db.query("select * from flat"), contains("2|ok"));
    trial.file("in.csv", "");
    run(0, job(csv("n:integer,other"), TABLE));
    assertThat(db.query("select other from flat"), empty());
  }

  @Test
  public void aStringKeepsItsLength() throws IOException, SQLException {
    TestDatabase db = trial.database(kind);
    trial.file("in.csv", "1,ok\n");
    run(0, job(csv("n:integer,word:string(3)"), TABLE));
    try (Connection connection = db.connect();
        ResultSet none = connection.createStatement().executeQuery("select word from flat")) {
      assertThat(none.getMetaData().getPrecision(1), is(3));
    }
  }

  @Test
  public void aDatePartDoesNotKeepTheLengthOfTheColumnThatItReplaces() throws IOException {
    TestDatabase db = trial.database(kind);
    trial.file("in.csv", "1,2015-03-07,15\n");
    run(0, job(csv("n:integer,date,year:string(2)"), transformer("Date"), TABLE));
    assertThat(db.query("select n from flat where year > 300"), contains("1"));
  }

  @Test
  public void aTableUnderAViewCanBeLoadedAgain() throws IOException {
    TestDatabase db = trial.database(kind);
    String view = loader("PdoView", "dbname=db", "tablename=wide", "sql=select ** from flat");
    trial.file("in.csv", "1\n");
    run(0, job(csv("n:integer"), TABLE, view));
    run(0, job(csv("n:integer"), TABLE, view));
    trial.file("in.csv", "2,b\n");
    // PostgreSQL lets no table go that a view uses.
    boolean refused = kind == TestDatabase.Kind.POSTGRESQL;
    run(refused ? 1 : 0, job(csv("n:integer,word"), TABLE, view));
    assertThat(db.query("select * from wide"), contains(refused ? "1" : "2|b"));
  }

  @Test
  public void twoTablesMayHaveAnIndexOfOneName() throws IOException {
    TestDatabase db = trial.database(kind);
    trial.file("in.csv", "1\n");
    String job = job(csv("n:integer"), TABLE, TABLE.replace("flat", "other"));
    run(0, job);
    run(0, job);
    run(
        0,
        job(csv("n:integer,more"), TABLE.replace("flat", "third"), TABLE.replace("flat", "other")));
    assertThat(db.query("select * from other"), contains("1|null"));
  }

  @Test
  public void skipdropAppends() throws IOException {
    TestDatabase db = trial.database(kind);
    db.sql("create table one (n int); insert into one values (1)");
    String job =
        job(
            query("select n from one"),
            loader("Pdo", "dbname=db", "tablename=log", "skipdrop={{keep}}", "indexes=by_n: n"));
    run(0, job, "keep=true");
    run(0, job, "keep=true");
    assertThat(db.count("log"), is(2L));
    run(0, job, "keep=false");
    assertThat(db.count("log"), is(1L));
  }

  @Test
  public void aViewIsReplacedOrElseStays() throws IOException {
    TestDatabase db = trial.database(kind);
    db.sql(
        "create table a (id int, \"odd name\" int); insert into a values (1, 2); create table b (id"
            + " int); insert into b values (1)");
    run(0, view("v", "select '**' as stars from a;"));
    assertThat(db.query("select stars from v"), contains("**"));
    run(
        0,
        view(
            "v",
            "with c as (select id from b) select **, 5 as five -- from nowhere\n"
                + " from (a left outer join b as x on x.id = a.id) join c on c.id = a.id, (select 7"
                + " as n) q where q.n in (6, 7)"));
    run(1, view("v", "select nothing from nowhere"));
    assertThat(
        db.query("select a_id, \"a_odd name\", x_id, c_id, q_n, five from v"),
        contains("1|2|1|1|7|5"));
    run(1, view("b", "select 9 as id"));
    assertThat(db.query("select id from b"), contains("1"));
  }

  private static String view(String name, String sql) {
    return job(loader("PdoView", "dbname=db", "tablename=" + name, "sql=" + sql));
  }

  private void run(int status, String xml, String... variables) throws IOException {
    trial.file("job.xml", xml);
    trial.sluice(
        status,
        Stream.concat(Stream.of("run", "--runner=direct", "job.xml"), Stream.of(variables))
            .toArray(String[]::new));
  }
}
