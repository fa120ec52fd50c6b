package dev.sluice.pipelines.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Changes to the columns of a table that is in use. */
@RunWith(Parameterized.class)
public final class ColumnChangesTest {
  @Rule public final Trial trial = new Trial();
  private final TestDatabase.Kind kind;

  public ColumnChangesTest(TestDatabase.Kind kind) {
    this.kind = kind;
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<TestDatabase.Kind> kinds() {
    return TestDatabase.BUILT_IN;
  }

  @Test
  public void narrowingRoundsAndCutsNoValue() throws IOException {
    TestDatabase db = trial.database(kind);
    String columns =
        """
        - [table, t]
        - [column, t.price, {type: decimal, precision: 8, scale: %1$s}]
        - [column, t.even, {type: decimal, precision: 8, scale: %1$s}]
        - [column, t.seen, {type: %2$s}]
        - [column, t.code, {length: %1$s}]
        """;
    apply(columns.formatted(3, "datetime"));
    db.sql("insert into t values (1.255, 1.5, '2024-02-29 10:11:12', 'a  ')");
    assertThat(
        apply(columns.formatted(1, "date"), "--drop").err(),
        stringContainsInOrder(
            "t.price: it stays decimal(8,3)",
            "1.255",
            "t.seen: it stays datetime",
            "t.code: it stays"));
    assertThat(db.query("select price, even, code from t"), contains("1.255|1.5|a  "));
    assertThat(db.query("select seen from t"), contains(startsWith("2024-02-29 10:11:12")));
    assertThat(described(), containsString("even | decimal(8,1)"));
  }

  @Test
  public void aDefaultFollowsItsColumnToAWiderType() throws IOException {
    TestDatabase db = trial.database(kind);
    apply("- [table, t]\n- [column, t.made, {type: date, default: CURRENT_DATE}]");
    apply("- [table, t]\n- [column, t.made, {type: datetime}]\n- [column, t.n, {type: integer}]");
    assertThat(described(), containsString("made | datetime | yes | CURRENT_TIMESTAMP"));
    db.sql("insert into t (n) values (1)");
    assertThat(db.query("select n from t where made is not null"), contains("1"));
  }

  @Test
  public void aNumberedKeyAndItsReferencesCanBecomeText() throws IOException {
    TestDatabase db = trial.database(kind);
    String tables =
        """
        - [table, a, {primary_key: [id]}]
        - [column, a.id, {%1$s, autoincrement: %2$s}]
        - [table, b]
        - [column, b.a, {%1$s}]
        - [foreign_key, b.of, {local_columns: [a], foreign_table: a, foreign_columns: [id]}]
        """;
    apply(tables.formatted("type: integer", true));
    db.sql("insert into a values (7); insert into b values (7)");
    apply(tables.formatted("length: 9", false), "--drop");
    db.sql("insert into a values ('x')");
    assertThat(db.query("select id from a order by id"), contains("7", "x"));
    assertThat(described(), stringContainsInOrder("id | string(9)", "a | string(9)", "a (id)"));
    assertThat(
        apply(tables.formatted("type: integer", false), "--drop").err(),
        stringContainsInOrder("a.id: it stays string(9)", "'x'"));
    // Only SQLite lets a column refer to one of another type.
    String child = kind == TestDatabase.Kind.SQLITE ? "a | integer" : "a | string(9)";
    assertThat(described(), stringContainsInOrder("id | string(9)", child, "a (id)"));
  }

  @Test
  public void theKeyCanMoveOffANumberedColumn() throws IOException {
    TestDatabase db = trial.database(kind);
    String table =
        """
        - [table, t, {primary_key: [%s]}]
        - [column, t.id, {type: integer, nullable: false, autoincrement: %s}]
        - [column, t.code, {length: 5, nullable: false}]
        """;
    apply(table.formatted("id", true));
    db.sql("insert into t values (1, 'a')");
    apply(table.formatted("code", false), "--drop");
    db.sql("insert into t values (1, 'b')");
    assertThat(db.query("select * from t order by code"), contains("1|a", "1|b"));
  }

  @Test
  public void longTextCanGetAnIndex() throws IOException {
    trial.database(kind);
    String table =
        """
        - [table, t]
        - [column, t.body, {type: text}]
        - [column, t.n, {type: integer}]
        """;
    String indexed =
        table
            + """
            - [column, t.summary, {type: text}]
            - [column, t.title, {length: 700}]
            - [index, t.by_body, {columns: [body, n]}]
            - [index, t.by_title, {columns: [summary, title]}]
            """;
    apply(table);
    apply(indexed);
    assertThat(
        described(), stringContainsInOrder("by_body | body, n", "by_title | summary, title"));
    assertThat(apply(indexed, "--dry-run").out(), is(""));
  }

  @Test
  public void aColumnIsKnownByAnySpellingThatFitsItAlone() throws IOException {
    TestDatabase db = trial.database(kind);
    db.sql("create table t (id integer primary key, first_name varchar(9), a_b integer)");
    trial.file("in.yaml", "t: [{id: 1, First Name: Ada, a_b: 2, ab: 3}]");
    trial.sluice(0, "copy", "in.yaml", "db");
    assertThat(db.query("select * from t"), contains("1|Ada|2|3"));
  }

  @Test
  public void aReferenceThatChangesItsTypeLosesADefaultThatDoesNotFit() throws IOException {
    trial.database(kind);
    String notes =
        apply(
                """
                - [table, a, {primary_key: [id]}]
                - [column, a.id, {type: integer}]
                - [table, b]
                - [column, b.a, {length: 9, default: none}]
                - [foreign_key, b.of, {local_columns: [a], foreign_table: a, foreign_columns: [id]}]
                """)
            .err();
    boolean keepsType = kind == TestDatabase.Kind.SQLITE;
    assertThat(notes.contains("b.a: its default is left out"), is(!keepsType));
    assertThat(
        described(),
        containsString(keepsType ? "a | string(9) | yes | 'none'" : "a | integer | yes |  |"));
  }

  private Trial.Result apply(String rows, String... options) throws IOException {
    trial.file("in.yaml", "__schema:\n- [type, name, properties]\n" + rows);
    return trial.sluice(
        0,
        Stream.concat(Stream.of("schema", "in.yaml", "--to", "db"), Stream.of(options))
            .toArray(String[]::new));
  }

  private String described() throws IOException {
    return trial.sluice(0, "schema", "db", "--to", "markdown").out();
  }
}
