package dev.sluice.pipelines.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertThrows;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public final class MigrationTest {
  private static final String SCHEMA =
      """
      __schema:
        - [type, name, properties]
        - [table, doc, {primary_key: [id]}]
        - [column, doc.id, {type: bigint, nullable: false}]
        - [column, doc.title, {length: 50}]
        - [column, doc.code, {length: 3, nullable: false}]
        - [column, doc.state, {length: 9, nullable: false, default: new}]
        - [index, doc.by_title, {columns: [title]}]
        - [table, page, {primary_key: [id]}]
        - [column, page.id, {type: integer, nullable: false}]
        - [column, page.doc, {type: bigint}]
        - [foreign_key, page.of, {local_columns: [doc], foreign_table: doc, foreign_columns: [id], on_delete: CASCADE}]
      """;

  @Rule public final Trial trial = new Trial();
  private final TestDatabase.Kind kind;

  public MigrationTest(TestDatabase.Kind kind) {
    this.kind = kind;
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<TestDatabase.Kind> kinds() {
    return TestDatabase.BUILT_IN;
  }

  private TestDatabase older() throws IOException {
    TestDatabase db = trial.database(kind);
    db.sql(
        """
        create table doc (id integer primary key, title varchar(10), code varchar(8), mine integer);
        create table page (id integer primary key, doc integer, foreign key (doc) references doc (id) on delete cascade);
        create table other (n integer);
        insert into doc values (1, 'one', 'a', 7); insert into page values (1, 1)
        """);
    trial.file("in.yaml", SCHEMA);
    return db;
  }

  @Test
  public void widensAndAddsButKeepsTheRest() throws IOException {
    TestDatabase db = older();
    assertThat(
        trial.sluice(0, "schema", "in.yaml", "--to", "db").err(),
        stringContainsInOrder("doc.code", "string(8)", "--drop"));
    assertThat(
        db.query("select title, code, mine, state from doc join page on page.doc = doc.id"),
        contains("one|a|7|new"));
    assertThat(
        trial.sluice(0, "schema", "db", "--to", "markdown").out(),
        stringContainsInOrder(
            "title | string(50)",
            "code | string(8) | yes",
            "by_title",
            "## other",
            "doc (id) | CASCADE"));
    assertThat(trial.sluice(0, "schema", "in.yaml", "--to", "db", "--dry-run").out(), is(""));
  }

  @Test
  public void dropNarrowsAndRemoves() throws IOException {
    TestDatabase db = older();
    assertThat(
        trial.sluice(0, "schema", "in.yaml", "--to", "db", "--drop", "--dry-run").out(),
        containsString("DROP TABLE"));
    assertThat(db.count("other"), is(0L));
    trial.sluice(0, "schema", "in.yaml", "--to", "db", "--drop");
    assertThat(
        db.query("select doc.* from doc join page on page.doc = doc.id"), contains("1|one|a|new"));
    assertThat(
        trial.sluice(0, "schema", "db", "--to", "markdown").out(),
        allOf(containsString("code | string(3) | no"), not(containsString("other"))));
  }

  @Test
  public void whatTheModelCannotHoldIsListedAndSurvives() throws IOException {
    TestDatabase db = trial.database(kind);
    db.sql(
        "create table doc (id integer primary key, title varchar(10) check (title <> 'no'), n"
            + " integer default (abs(-1) + 1)); create view seen as select id from doc");
    assertThat(
        trial.sluice(0, "schema", "db", "--to", "text").err(),
        allOf(
            containsString("CHECK"),
            containsString("doc.n: its default"),
            containsString("view seen")));
    trial.file("in.yaml", SCHEMA.replace("type: bigint", "type: integer"));
    trial.sluice(0, "schema", "in.yaml", "--to", "db");
    assertThrows(
        IllegalStateException.class,
        () -> db.sql("insert into doc (id, title, code) values (1, 'no', 'a')"));
    db.sql("insert into doc (id, title, code) values (1, 'yes', 'a')");
    assertThat(db.query("select n from doc"), contains("2"));
  }

  @Test
  public void twoTablesCanUseOneIndexName() throws IOException {
    trial.database(kind);
    trial.file("in.yaml", SCHEMA + "  - [index, page.by_title, {columns: [doc, id]}]");
    trial.sluice(0, "schema", "in.yaml", "--to", "db");
    assertThat(
        trial.sluice(0, "schema", "db", "--to", "markdown").out(),
        stringContainsInOrder("by_title | title", "by_title | doc, id"));
    assertThat(trial.sluice(0, "schema", "in.yaml", "--to", "db", "--dry-run").out(), is(""));
  }
}
