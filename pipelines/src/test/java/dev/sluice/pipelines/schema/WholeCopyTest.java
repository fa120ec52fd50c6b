package dev.sluice.pipelines.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertThrows;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public final class WholeCopyTest {
  private static final String STAFF =
      """
      __schema:
        - [type, name, properties]
        - [table, desk, {primary_key: [id]}]
        - [column, desk.id, {type: integer, nullable: false}]
        - [column, desk.owner, {length: 5}]
        - [foreign_key, desk.of, {local_columns: [owner], foreign_table: person, foreign_columns: [code]}]
        - [table, person, {primary_key: [code]}]
        - [column, person.code, {length: 5, nullable: false}]
        - [column, person.boss, {length: 5}]
        - [column, person.team, {type: integer, nullable: false}]
        - [foreign_key, person.led, {local_columns: [boss], foreign_table: person, foreign_columns: [code]}]
        - [foreign_key, person.member, {local_columns: [team], foreign_table: team, foreign_columns: [id]}]
        - [table, team, {primary_key: [id]}]
        - [column, team.id, {type: integer, nullable: false, autoincrement: true}]
        - [column, team.head, {length: 5, nullable: false}]
        - [foreign_key, team.headed, {local_columns: [head], foreign_table: person, foreign_columns: [code]}]
      desk: [{id: 1, owner: a}]
      team: [{id: 4, head: b}]
      person:
        - [code, boss, team]
        - [a, b, 4]
        - [b, ~, 4]
      """;

  @Rule public final Trial trial = new Trial();

  @Test
  public void aFilledTableWithNoKeyIsRefusedBeforeTheSchemaChanges() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    db.sql("create table notes(note text); insert into notes values ('old')");
    trial.file("in.yaml", "notes: [{note: new, more: 1}]");
    assertThat(trial.sluice(2, "copy", "in.yaml", "db").err(), containsString("has rows already"));
    assertThat(db.query("select * from notes"), contains("old"));
  }

  @Test
  public void circlesLoadAndKeepTheirKeys() throws IOException {
    for (TestDatabase.Kind kind : TestDatabase.BUILT_IN) {
      TestDatabase db = trial.database(kind);
      trial.file("in.yaml", STAFF);
      assertThat(trial.sluice(0, "copy", "in.yaml", "db").report().read(), is(4L));
      trial.file("in.yaml", STAFF + "  - [c, d, 4]\n  - [d, c, 4]");
      trial.sluice(0, "copy", "in.yaml", "db");
      assertThat(
          db.query("select code, boss from person order by 1"),
          contains("a|b", "b|null", "c|d", "d|c"));
      assertThat(trial.sluice(0, "schema", "in.yaml", "--to", "db", "--dry-run").out(), is(""));
      db.sql("insert into team (head) values ('a')");
      assertThat(db.query("select max(id) from team"), contains("5"));
    }
  }

  @Test
  public void aRowOfACircleThatRefersToNothingIsRejected() throws IOException {
    for (TestDatabase.Kind kind : TestDatabase.BUILT_IN) {
      TestDatabase db = trial.database(kind);
      trial.file("in.yaml", STAFF + "  - [c, d, 4]\n  - [d, gone, 4]");
      assertThat(trial.sluice(3, "copy", "in.yaml", "db").rejectedLines(), contains(23, 24));
      trial.file("in.yaml", STAFF.replace("[a, b, 4]", "[a, gone, 4]"));
      assertThat(trial.sluice(3, "copy", "in.yaml", "db").rejectedLines(), contains(21));
      assertThat(db.query("select code, boss from person order by 1"), contains("a|b", "b|null"));
      assertThat(trial.sluice(0, "schema", "in.yaml", "--to", "db", "--dry-run").out(), is(""));
    }
  }

  @Test
  public void valuesSurviveEveryDatabaseAndWorkbook() throws IOException {
    TestDatabase first = trial.database(TestDatabase.Kind.POSTGRESQL);
    first.sql(
        """
        create table "a.b/c" (id serial primary key, zip varchar(9), big bigint, amount numeric(30,4), ratio float8, ok boolean,
          day date, clock time, at timestamp, raw bytea, doc jsonb, note text);
        insert into "a.b/c" values (1, '007', 9007199254740993, 12345678901234567890.1200, 0.1, true, '1850-01-02', '01:02:03.000004',
          '2024-02-29 10:11:12', '\\x00ff', '{"a": [1, "x"]}', E'=1+1\\n\\u0085é'), (2, '', 1, 1.5, 1e300, false, '2024-01-01', '00:00', '2024-01-01', '', '"text"', 'null');
        insert into "a.b/c" (id) values (3);
        create table vacant (n integer)
        """);
    TestDatabase last = trial.database(TestDatabase.Kind.POSTGRESQL);
    List<String> route =
        List.of(
            first.url(),
            "a.xlsx",
            trial.database(TestDatabase.Kind.MARIADB).url(),
            "b.yaml",
            "c.ods",
            "sqlite:d.db",
            "e.json",
            last.url());
    for (int i = 1; i < route.size(); i++) {
      trial.sluice(0, "copy", route.get(i - 1), route.get(i));
    }
    assertThat(
        last.query("select * from \"a.b/c\" order by id"),
        is(first.query("select * from \"a.b/c\" order by id")));
    assertThat(last.count("vacant"), is(0L));
  }

  @Test
  public void withNoSchemaAUniqueIdIsTheKey() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    trial.file(
        "in.json",
        "{\"item\": [{\"id\": 1, \"zip\": \"007\"}, {\"id\": 2}], \"log\": [[\"id\", \"n\"], [1,"
            + " 1.5], [1, 2]]}");
    trial.sluice(0, "copy", "in.json", "db", "--dry-run");
    assertThat(db.count("sqlite_master"), is(0L));
    trial.sluice(0, "copy", "in.json", "db");
    assertThat(
        trial.sluice(2, "copy", "in.json", "db").err(),
        stringContainsInOrder("log", "append", "replace"));
    trial.sluice(0, "copy", "in.json", "db", "--mode", "replace");
    assertThat(
        db.query("select typeof(id), zip from item"), contains("integer|007", "integer|null"));
    assertThat(db.query("select n from log"), contains("1.5", "2"));
  }

  @Test
  public void anotherWorkbooksSchemaMakesDatesOfSerials() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    trial.file(
        "shape.yaml",
        """
        layout:
          - {type: table, name: sale, properties: {primary_key: [id]}}
          - {type: column, name: sale.id, properties: {type: integer}}
          - {type: column, name: sale.day, properties: {type: date}}
        """);
    trial.file(
        "in.yaml",
        """
        sale:
        - {id: 1, day: 44354}
        - {id: 2, day: soon}
        - {id: 3, day: 2021-06-08}
        spare: [{a: 1}]\
        """);
    for (String target : List.of("db", "out.json")) {
      Trial.Result result =
          trial.sluice(
              3, "copy", "in.yaml", target, "--schema", "shape.yaml", "--schema-sheet", "layout");
      assertThat(result.rejectedLines(), contains(3));
      assertThat(result.err(), containsString("the sheet spare is left out"));
    }
    assertThat(db.query("select day from sale"), contains("2021-06-07", "2021-06-08"));
    assertThat(trial.text("out.json"), stringContainsInOrder("2021-06-07", "\"layout\""));
  }

  @Test
  public void aColumnThatTheSchemaLacksChangesNothing() throws IOException {
    trial.file("in.yaml", STAFF.replace("owner: a", "owner: a, legs: 4"));
    assertThat(
        trial.sluice(2, "copy", "in.yaml", "sqlite:out.db").err(),
        stringContainsInOrder("sheet desk", "legs"));
    assertThat(trial.exists("out.db"), is(false));
  }

  @Test
  public void sqliteIntegersGetTheRoomThatTheyUse() throws IOException {
    TestDatabase from = trial.database(TestDatabase.Kind.SQLITE);
    from.sql(
        "create table child (id integer primary key, parent references PARENT); create table parent"
            + " (id integer primary key); insert into parent values (5000000000); insert into child"
            + " values (1, 5000000000)");
    TestDatabase to = trial.database(TestDatabase.Kind.MARIADB);
    trial.sluice(0, "copy", from.url(), to.url());
    assertThat(to.query("select parent from child"), contains("5000000000"));
    assertThrows(IllegalStateException.class, () -> to.sql("delete from parent"));
  }

  @Test
  public void aMirrorOfACircleLeavesNoRowThatRefersToNothing() throws IOException {
    for (TestDatabase.Kind kind : TestDatabase.BUILT_IN) {
      TestDatabase db = trial.database(kind);
      db.sql(
          """
          create table person (id integer primary key, boss integer, foreign key (boss) references person (id));
          create table desk (owner integer, foreign key (owner) references person (id));
          create table badge (owner integer, foreign key (owner) references person (id) on delete cascade);
          insert into person values (1, null), (2, 1), (3, 1), (4, 3);
          insert into desk values (2); insert into badge values (1), (4)
          """);
      for (String stillReferredTo : List.of("[{id: 1}]", "[{id: 1}, {id: 2}, {id: 4}]")) {
        trial.file("in.yaml", "person: " + stillReferredTo);
        trial.sluice(1, "copy", "in.yaml", "db", "--mode", "mirror");
        assertThat(db.count("person"), is(4L));
        assertThat(
            trial.sluice(0, "schema", "db", "--to", "d2").out(), containsString("\"boss\" ->"));
      }
      trial.file("in.yaml", "person: [{id: 2, boss: 1}, {id: 1, boss: 2}]");
      trial.sluice(0, "copy", "in.yaml", "db", "--mode", "mirror");
      assertThat(db.query("select * from person order by id"), contains("1|2", "2|1"));
      assertThat(db.query("select owner from badge"), contains("1"));
    }
  }

  @Test
  public void aSheetWithNoRowsEmptiesAMirrorAndOneWithBadRowsRejectsThem() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    trial.file("in.yaml", STAFF);
    trial.sluice(0, "copy", "in.yaml", "db");
    trial.file("in.yaml", STAFF.replace("[{id: 1, owner: a}]", "[1]"));
    assertThat(trial.sluice(1, "copy", "in.yaml", "db").rejectedLines(), contains(17));
    trial.file("in.yaml", STAFF.replace("[{id: 1, owner: a}]", "[]"));
    trial.sluice(0, "copy", "in.yaml", "db");
    assertThat(db.count("desk"), is(1L));
    trial.sluice(0, "copy", "in.yaml", "db", "--mode", "mirror");
    assertThat(db.count("desk"), is(0L));
    trial.sluice(0, "copy", "in.yaml", "out.json");
    assertThat(trial.text("out.json"), stringContainsInOrder("\"desk\": []", "\"code\": \"a\""));
  }

  @Test
  public void aSheetFillsOneTableAndAColumnTakesOneCell() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    String schema =
        """
        __schema:
          - [type, name, properties]
          - [table, line_item]
          - [column, line_item.name]
          - [table, lineitem]
          - [column, lineitem.name]
        """;
    trial.file("in.yaml", schema + "line_item: [{name: a}, {Name: b}]");
    assertThat(
        trial.sluice(2, "copy", "in.yaml", "out.json").err(),
        containsString("both 'name' and 'Name' would go into the column 'name'"));
    trial.file("in.yaml", schema + "line_item: [{name: a}]");
    trial.sluice(0, "copy", "in.yaml", "db");
    assertThat(List.of(db.count("line_item"), db.count("lineitem")), contains(1L, 0L));
  }

  @Test
  public void anotherWorkbooksSchemaFindsASheetWithAShortenedName() throws IOException {
    String table = "a_table_with_a_name_too_long_for_a_sheet";
    trial.file("in.yaml", table + ": [{id: 1}]");
    trial.sluice(0, "copy", "in.yaml", "rows.xlsx");
    trial.sluice(0, "schema", "in.yaml", "--to", "shape.xlsx");
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    trial.sluice(0, "copy", "rows.xlsx", "db", "--schema", "shape.xlsx");
    assertThat(db.query("select id from " + table), contains("1"));
  }

  @Test
  public void onlySqliteHasTablesOfItsOwnThatAreNamedSo() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.POSTGRESQL);
    db.sql("create table sqlite_imports (n integer); insert into sqlite_imports values (5)");
    trial.sluice(0, "copy", "db", "out.yaml");
    assertThat(trial.text("out.yaml"), startsWith("\"sqlite_imports\":\n  - \"n\": 5\n"));
  }

  @Test
  public void anUntypedColumnHoldsItsDefaultToo() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    db.sql("create table t (a default 'none', b default 0); insert into t values (1, 2)");
    assertThat(
        trial.sluice(0, "schema", "db", "--to", "postgresql").out(),
        stringContainsInOrder("\"a\" text DEFAULT 'none'", "\"b\" bigint DEFAULT 0"));
  }

  @Test
  public void mariadbTakesLongNamesInAnyScriptAndWideDecimals() throws IOException {
    TestDatabase db = trial.database(TestDatabase.Kind.MARIADB);
    String name = "я".repeat(64);
    String amount = "9".repeat(40) + ".25";
    trial.file(
        "in.yaml",
        """
        __schema:
          - [type, name, properties]
          - [table, t]
          - [column, t.%1$s, {type: decimal, precision: 70, scale: 2}]
        t: [{%1$s: %2$s}]
        """
            .formatted(name, amount));
    trial.sluice(0, "copy", "in.yaml", "db");
    assertThat(db.query("select " + name + " from t"), contains(amount));
  }
}
