package dev.sluice.pipelines.steps;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.Map;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Promise 5: mistakes come first, together, and with their lines. */
public class MistakesTest {
  @Rule public final Trial trial = new Trial();

  @Before
  public void writeInput() throws IOException {
    trial.file("in.csv", "id,email\n1,O'Neil\n2,b\n");
  }

  @Test
  public void allAreShownAtOnceAndNothingIsWritten() throws IOException {
    String err =
        trial
            .run(
                2,
                """
                - read: {file: in.csv, delimter: ','}
                - write: out.csv
                - add: {a: lower(emial)}
                - filter: lenght(email) > 1
                - filtre: x
                - filter: 1 +\
                """)
            .err();
    assertThat(
        err,
        stringContainsInOrder(
            "job.yaml:2",
            "did you mean 'delimiter'",
            "job.yaml:4",
            "did you mean 'email'",
            "job.yaml:5",
            "did you mean 'length'",
            "job.yaml:6",
            "did you mean 'filter'",
            "job.yaml:7",
            "ends too soon"));
    assertThat(trial.exists("out.csv"), is(false));
  }

  @Test
  public void eachNamesItsCause() throws IOException {
    Map<String, String> advice =
        Map.of(
            "- add: {a: concat(id, email)}",
            "at its comma",
            "- add: {a: 'big'}",
            "\"'big'\"",
            "- write: {{out}}",
            "\"{{file}}\"",
            "- write: in.csv",
            "both reads and writes",
            "- write: a.csv\n- write: ./a.csv",
            "twice",
            "- split: {branches: [{name: x}, {name: x}]}",
            "two branches are named 'x'",
            "- filter: id::date > 5",
            "cannot compare date with int",
            "- write: {db: shop, table: t}",
            "SLUICE_DB_SHOP",
            "- filter: id = ctx.nope",
            "'nope'",
            "- group: {by: [id], columns: {e: email}}",
            "inside an aggregate");
    for (Map.Entry<String, String> mistake : advice.entrySet()) {
      assertThat(
          trial.run(2, "- read: in.csv\n" + mistake.getKey()).err(),
          stringContainsInOrder("job.yaml:", mistake.getValue()));
    }
  }

  @Test
  public void variablesFillInValuesOnly() throws IOException {
    String job =
        """
        vars: {least: 0}
        steps:
        - read: '{{file}}'
        - filter: email = '{{who}}' and id > 0-{{least}}
        - write: '-'\
        """;
    assertThat(trial.run(0, job, "file=in.csv", "who=O'Neil").out(), is("id,email\n1,O'Neil\n"));
    assertThat(trial.rerun(0, "file=in.csv", "who=b", "least=-5").out(), is("id,email\n"));
    assertThat(
        trial.rerun(2, "file=in.csv", "who=b", "least=1 or true").err(),
        containsString("a number or a plain name"));
    assertThat(
        trial.rerun(2, "file=in.csv", "hwo=b").err(),
        stringContainsInOrder("never uses the variable 'hwo'", "'who' is not defined"));
  }

  @Test
  public void aChainThatRejectsEveryRowFails() throws IOException {
    assertThat(
        trial.run(1, "- read: in.csv\n- select: {n: 'email::int'}\n- write: out.csv").err(),
        containsString("every row was rejected"));
    assertThat(trial.exists("out.csv"), is(false));
  }
}
