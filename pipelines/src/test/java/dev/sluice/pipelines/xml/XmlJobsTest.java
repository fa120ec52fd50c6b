package dev.sluice.pipelines.xml;

import static dev.sluice.pipelines.xml.Xml.CONSOLE;
import static dev.sluice.pipelines.xml.Xml.csv;
import static dev.sluice.pipelines.xml.Xml.extractor;
import static dev.sluice.pipelines.xml.Xml.job;
import static dev.sluice.pipelines.xml.Xml.jobs;
import static dev.sluice.pipelines.xml.Xml.loader;
import static dev.sluice.pipelines.xml.Xml.part;
import static dev.sluice.pipelines.xml.Xml.query;
import static dev.sluice.pipelines.xml.Xml.transformer;
import static java.util.stream.Collectors.joining;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.api.RowStep;
import dev.sluice.api.Values;
import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;

/** The file format, and the classes that need no database. */
public class XmlJobsTest {
  @Rule public final Trial trial = new Trial();

  @Test
  public void includesBringInJobsPartsAndText() throws IOException {
    trial.file("in.csv", "1\n");
    trial.file("etl/parts/console.xml", CONSOLE);
    trial.file("etl/parts/the columns.txt", "n:integer\n");
    trial.file(
        "etl/inner.xml",
        jobs(
            job(
                csv("n")
                    .replace(
                        "<![CDATA[n]]>",
                        "<xi:include parse='text' href='parts/the%20columns.txt'/>"),
                "<xi:include href='parts/console.xml'/>")));
    assertThat(
        run(
                0,
                jobs(
                    "<xi:include href='etl/inner.xml' xpointer='xpointer(/jobs/job)'/>",
                    "<xi:include href='absent.xml'><xi:fallback>"
                        + job(csv("m"), CONSOLE)
                        + "</xi:fallback></xi:include>"))
            .out(),
        is("n\n1\nm\n1\n"));
    assertThat(trial.run(0, "jobs: [{include: etl/inner.xml}]").out(), is("n\n1\n"));
  }

  @Test
  public void allMistakesAreNamedBeforeAnyJobRuns() throws IOException {
    trial.file("in.csv", "1\n");
    trial.file(
        "other.xml",
        jobs(
            job(csv("n"), transformer("Nul"), "<loder/>"),
            job(query("select {{day}}")),
            job(CONSOLE),
            job(
                csv("n:money"),
                transformer("Copy", "inputColumName=n"),
                transformer("Expression", "expression=n == ", "outputColumn=m"))));
    Trial.Result result = run(2, jobs(job(csv("n"), CONSOLE), "<xi:include href='other.xml'/>"));
    assertThat(result.out(), is(""));
    assertThat(
        result.err(),
        stringContainsInOrder(
            "other.xml:4: unknown transformer class",
            "NullTransformer",
            "other.xml:5: unknown element 'loder'",
            "other.xml:8: the variable 'day'",
            "other.xml:10: a job needs an extractor",
            "other.xml:14: unknown column type 'money'",
            "other.xml:15: unknown argument 'inputColumName'",
            "other.xml:16: cannot read the expression"));
    assertThat(result.err(), not(containsString("write =")));
  }

  @Test
  public void filesThatCannotBeReadSayWhy() throws IOException {
    trial.file("loop.xml", jobs("<xi:include href='./job.xml'/>"));
    for (List<String> bad :
        List.of(
            List.of(jobs("<xi:include href='loop.xml'/>"), "loop.xml:2: the includes form a cycle"),
            List.of(jobs("<xi:include href='gone.xml'/>"), "job.xml:2: cannot read gone.xml"),
            List.of(
                jobs("<xi:include href='" + trial.path("loop.xml").toUri() + "'/>"),
                "job.xml:2: only local files"),
            List.of(
                jobs("<xi:include href='loop.xml' xpointer='first'/>"),
                "job.xml:2: an include takes a whole file"),
            List.of(
                "\n<!DOCTYPE job SYSTEM 'loop.xml'><job/>",
                "job.xml:2: a job file must not have a DOCTYPE"),
            List.of("<job>\n</jobs>", "job.xml:2: not valid XML"),
            List.of("", "not valid XML"),
            List.of(
                "<?xml version='1.0' encoding='ANSI'?><job/>",
                "job.xml:1: unknown encoding 'ANSI'"),
            List.of("<task/>", "job.xml:1: unknown element 'task'"),
            List.of("<jobs>".repeat(1000), "limit of 50 levels"))) {
      assertThat(run(2, bad.get(0)).err(), containsString(bad.get(1)));
      assertThat(trial.sluice(2, "convert", "job.xml").err(), containsString(bad.get(1)));
    }
  }

  @Test
  public void anUnknownAttributeIsAMistake() throws IOException {
    trial.file("in.csv", "1\n");
    String job = job(csv("n"), CONSOLE);
    String wrong =
        job.replace("<job", "<job timzone='UTC'")
            .replace("</extractor>", "<argument name='skiprows' value='1'/></extractor>");
    assertThat(
        run(2, wrong).err(),
        stringContainsInOrder(
            "job.xml:1: unknown attribute 'timzone' of job; did you mean 'timezone'?",
            "job.xml:2: unknown attribute 'value' of argument"));
    assertThat(run(0, job.replace("<job", "<job xml:lang='en'")).out(), is("n\n1\n"));
  }

  @Test
  public void aMissingColumnIsPlacedInTheXml() throws IOException {
    trial.file("in.csv", "1\n");
    trial.file(
        "job.xml",
        job(
            csv("price"),
            transformer("Expression", "expression=prize * 2", "outputColumn=m"),
            CONSOLE));
    assertThat(
        trial.sluice(2, "check", "job.xml").err(),
        stringContainsInOrder("job.xml:3: ", "prize", "price"));
  }

  @Test
  public void variablesStayValuesAndAnUnusedOneIsAWarning() throws IOException {
    trial.file("in.csv", "2\n");
    trial.file(
        "job.xml",
        job(
            csv("{{columns}}"),
            transformer(
                "Expression", "expression=(n * {{times}}) ~ \"{{tail}}\"", "outputColumn=m"),
            CONSOLE));
    Trial.Result result =
        trial.sluice(
            0, "run", "job.xml", "columns=n:integer", "times=-3", "tail=' <a> \\", "spare=1");
    assertThat(result.out(), is("n\tm\n2\t-6' <a> \\\n"));
    assertThat(result.err(), containsString("warning: the job never uses the variable 'spare'"));
    assertThat(
        trial
            .run(
                0,
                trial.sluice(0, "convert", "job.xml", "columns=n:integer").out(),
                "times=4",
                "tail=!")
            .out(),
        is("n\tm\n2\t8!\n"));
  }

  @Test
  public void jsonFilesAndExpressionsRunOnFlink() throws IOException {
    for (int n = 1000; n < 2200; n++) {
      trial.file("in/" + n + ".json", "{\"n\": " + n + "}");
    }
    trial.file(
        "job.xml",
        job(
            extractor("Json", "basepath=in", "columns=n:integer"),
            transformer(
                "Expression", "expression=n > 1999 ? n - 2000 : 0", "outputColumn=n:integer"),
            CONSOLE));
    assertThat(
        trial.sluice(0, "run", "job.xml", "--runner=flink").out(),
        is(
            "n\n"
                + "0\n".repeat(1000)
                + IntStream.range(0, 200).mapToObj(n -> n + "\n").collect(joining())));
  }

  @Test
  public void csvIsReadAsTheArgumentsSay() throws IOException {
    trial.file("in.csv", "title\n'a\tb \\'c\\''\t2015-03-07 10:00:00\nshort\n");
    assertThat(
        both(
                0,
                job(
                    extractor(
                        "Csv",
                        "filename=in.csv",
                        "columns=x/null,at:datetime",
                        "seperator=\t",
                        "enclosure='",
                        "escape=\\",
                        "skiprows=1"),
                    CONSOLE))
            .out(),
        is("null\tat\n\"a\tb 'c'\"\t2015-03-07T10:00:00\nshort\t\n"));
  }

  @Test
  public void aWrongNumberOfPartsRejectsTheRow() throws IOException {
    trial.file("in.csv", "1,a. 5\n2,a\n3,a. 5. 6\n4\n5,a.b. \n");
    Trial.Result result =
        both(
            3,
            job(
                csv("id,order"),
                transformer(
                    "Split", "inputColumnName=order", "outputColumns=x,y:integer", "delimiter=. "),
                CONSOLE));
    assertThat(result.rejectedLines(), contains(2, 3, 4));
    assertThat(result.out(), is("id\torder\tx\ty\n1\ta. 5\ta\t5\n5\ta.b. \ta.b\t\n"));
  }

  @Test
  public void aCopyFillsOverridesOrAdds() throws IOException {
    trial.file("in.csv", "1,0,x\n2,,\n");
    assertThat(
        both(
                0,
                job(
                    csv("a:integer,b:integer,c"),
                    copy("b", "false"),
                    copy("c", "TRUE"),
                    copy("d", "false"),
                    CONSOLE))
            .out(),
        is("a\tb\tc\td\n1\t0\t1\t1\n2\t2\t2\t2\n"));
  }

  @Test
  public void aDateMayBeSpelledOutOrMissing() throws IOException {
    trial.file("in.csv", "1,2015-03-07 23:59:59\n2\n3,soon\n");
    Trial.Result result =
        both(3, job(csv("id,day"), transformer("Date", "dateColumnName=day"), CONSOLE));
    assertThat(
        result.out(),
        containsString(
            "\t2015\t3\t10\t201503\t1\t20151\t2015103\t6\tSaturday\tN\n2"
                + "\t".repeat(11)
                + "\n"));
    assertThat(result.rejectedLines(), contains(3));
  }

  @Test
  public void aBadJsonFileCostsItsOwnRow() throws IOException {
    String job =
        job(extractor("Json", "basepath=in", "columns=id:integer,first_name/name"), CONSOLE);
    assertThat(run(2, job).err(), containsString("there is no folder in"));
    trial.file("in/.hidden", "junk");
    trial.file("in/empty.json", "");
    assertThat(run(0, job).out(), is("id\tname\n"));
    trial.file("in/a/1.json", "{\"id\": 1, \"firstName\": [1]}");
    trial.file("in/b.json", "{\"id\":");
    trial.file("in/c.json", "{\"id\": 1.5}");
    trial.file("in/d", "{\"id\": 4}");
    Trial.Result result = both(3, job);
    assertThat(result.out(), is("id\tname\n1\t[1]\n4\t\n"));
    assertThat(
        result.rejects().stream().map(reject -> reject.source() + " " + reject.raw()).toList(),
        contains("in/b.json {\"id\":", "in/c.json {\"id\": 1.5}"));
  }

  @Test
  public void anyOtherClassIsTheUsers() throws IOException {
    trial.file("in.csv", "a\n");
    assertThat(
        both(
                0,
                job(
                    csv("word"),
                    part("transformer", Suffix.class.getName().replace('.', '\\'), "with=!"),
                    CONSOLE))
            .out(),
        is("word\na!\n"));
    assertThat(
        run(2, job(csv("word"), part("loader", "Acme\\Gone"))).err(),
        stringContainsInOrder("job.xml:3: ", "Acme.Gone"));
  }

  @Test
  public void aConnectionMayBeAnIniFile() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.MARIADB);
    URI url = URI.create(db.url());
    db.sql(
        "create user ini@'%' identified by 'p;@/ %41'; create user ini@localhost identified by"
            + " 'p;@/ %41'; grant all on *.* to ini@'%', ini@localhost");
    trial.environment().put("SLUICE_DB_DIR", "conf");
    String job =
        job(
            extractor("Pdo", "dbname=shop", "sql=select 1 as n"),
            loader("Pdo", "dbname=shop", "tablename=t"));
    assertThat(
        run(2, job).err(),
        stringContainsInOrder("job.xml:2: ", "SLUICE_DB_SHOP", "conf/shop.conf"));
    trial.file(
        "conf/shop.conf",
        "; the shop\r\nname = %s\r\nserver=127.0.0.1 ; here\r\nport = %d\r\nusername = ini\r\npassword = \"%s\"\r\n"
            .formatted(url.getPath().substring(1), url.getPort(), "p;@/ %41"));
    run(0, job);
    assertThat(db.query("select n from t"), contains("1"));
  }

  /** A user's step. */
  public record Suffix(Map<String, String> arguments) implements RowStep {
    @Override
    public Values apply(Values row) {
      return row.with("word", row.text("word") + arguments.get("with"));
    }
  }

  private static String copy(String target, String override) {
    return transformer(
        "Copy", "inputColumnName=a", "outputColumnName=" + target, "override=" + override);
  }

  private Trial.Result run(int status, String xml) throws IOException {
    trial.file("job.xml", xml);
    return trial.sluice(status, "run", "--runner=direct", "job.xml");
  }

  /** Runs the job, and checks that its YAML prints the same. */
  private Trial.Result both(int status, String xml) throws IOException {
    Trial.Result result = run(status, xml);
    assertThat(
        trial.run(status, trial.sluice(0, "convert", "job.xml").out()).out(), is(result.out()));
    return result;
  }
}
