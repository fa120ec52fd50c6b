package dev.sluice.pipelines;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.report.JobReport;
import dev.sluice.pipelines.report.Status;
import java.io.IOException;
import org.junit.Rule;
import org.junit.Test;

public class SequencesTest {
  /** Fails at its third entry until there is a table {@code later}. */
  private static final String NIGHTLY =
      """
      vars: {db: db, mark: 1}
      jobs:
        - sql: {db: "{{db}}", statements: "insert into log values ({{mark}})"}
        - steps: [{read: {file: in.csv, types: {n: int}, archive: done}}, {write: out.csv}]
        - name: late
          sql: {db: "{{db}}", statements: ["insert into log values (2)", "insert into later values (1)"]}
        - steps: [{read: out.csv}, {write: last.csv}]
      """;

  @Rule public final Trial trial = new Trial();

  @Test
  public void theNextRunGoesOnFromTheEntryThatFailed() throws IOException {
    for (TestDatabase.Kind kind : TestDatabase.BUILT_IN) {
      TestDatabase db = prepared(kind);
      Trial.Result failed = trial.run(1, NIGHTLY);
      assertThat(
          failed.report().jobs().stream().map(JobReport::status).toList(),
          contains(Status.COMPLETED, Status.COMPLETED, Status.FAILED, Status.ABANDONED));
      assertThat(failed.err(), containsString("job.yaml:6: the statement failed"));
      trial.rerun(1);
      assertThat(trial.exists("in.csv"), is(true));
      db.sql("create table later (n int)");
      Trial.Result resumed = trial.rerun(3);
      assertThat(resumed.err(), containsString("resuming job.yaml at 'late'"));
      assertThat(resumed.rejectedLines(), contains(3));
      assertThat(db.query("select n from log order by n"), contains("1", "2"));
      assertThat(trial.text("last.csv"), is("n\n5\n"));
      assertThat(trial.exists("in.csv"), is(false));
    }
  }

  @Test
  public void aChangeStartsItOver() throws IOException {
    TestDatabase db = prepared(TestDatabase.Kind.SQLITE);
    trial.run(1, NIGHTLY);
    trial.file("in.csv", "n\n6\n");
    assertThat(trial.rerun(1).err(), containsString("starting job.yaml over"));
    trial.run(1, NIGHTLY.replace("last.csv", "final.csv"));
    trial.rerun(1, "--from-scratch");
    trial.rerun(1, "mark=7");
    trial.rerun(1, "mark=7");
    assertThat(db.query("select n from log order by n"), contains("1", "1", "1", "1", "7"));
  }

  @Test
  public void soDoesAnotherDatabaseUnderTheSameName() throws IOException {
    prepared(TestDatabase.Kind.SQLITE);
    trial.run(1, NIGHTLY);
    TestDatabase other = prepared(TestDatabase.Kind.SQLITE);
    trial.rerun(1);
    assertThat(other.count("log"), is(1L));
  }

  @Test
  public void aRunFromScratchThatFailsAtOnceLeavesNothingToSkip() throws IOException {
    TestDatabase db = prepared(TestDatabase.Kind.SQLITE);
    trial.run(1, NIGHTLY);
    db.sql("drop table log");
    trial.rerun(1, "--from-scratch");
    db.sql("create table log (n int)");
    trial.rerun(1);
    assertThat(db.count("log"), is(1L));
  }

  @Test
  public void aDryRunChangesNeitherDataNorProgress() throws IOException {
    TestDatabase db = prepared(TestDatabase.Kind.SQLITE);
    trial.run(1, NIGHTLY);
    trial.rerun(3, "--dry-run");
    assertThat(trial.rerun(1).err(), containsString("resuming"));
    assertThat(db.count("log"), is(1L));
  }

  @Test
  public void includesInheritVariablesAndConnections() throws IOException {
    trial.file("in.csv", "n\n1\n");
    trial.file("parts/all.yaml", "jobs: [{include: load.yaml}]");
    trial.file("parts/load.yaml", "steps: [{read: '{{file}}'}, {write: {db: shop, table: t}}]");
    Trial.Result result =
        trial.run(
            0,
            """
            vars: {file: in.csv}
            connections: {shop: "sqlite:shop.db"}
            jobs:
              - include: parts/all.yaml
              - steps: [{read: {db: shop, table: t}}, {write: "-"}]
            """);
    assertThat(result.out(), is("n\n1\n"));
    assertThat(
        result.report().jobs().stream().map(JobReport::name).toList(), contains("load", "job#2"));
  }

  @Test
  public void aMistakeInAnyEntryKeepsAllFromRunning() throws IOException {
    trial.file("in.csv", "n\n1\n");
    assertThat(
        trial
            .run(
                2,
                """
                jobs:
                  - steps: [{read: in.csv}, {write: out.csv}]
                  - include: gone.yaml
                  - include: job.yaml
                  - sql: {db: db, statements: "select {{what}}"}
                  - {include: gone.yaml, steps: []}
                """)
            .err(),
        stringContainsInOrder(
            "job.yaml:3: cannot read gone.yaml",
            "job.yaml:4: the includes form a cycle",
            "job.yaml:5: the variable 'what'",
            "job.yaml:6: "));
    assertThat(trial.exists("out.csv"), is(false));
  }

  @Test
  public void anEmptySequenceIsAMistake() throws IOException {
    trial.job("jobs: []");
    assertThat(
        trial.sluice(2, "check", "job.yaml").err(),
        containsString("job.yaml:1: the file has no jobs"));
  }

  private TestDatabase prepared(TestDatabase.Kind kind) throws IOException {
    trial.file("in.csv", "n\n5\nfive\n");
    TestDatabase db = trial.database(kind);
    db.sql("create table log (n int)");
    return db;
  }
}
