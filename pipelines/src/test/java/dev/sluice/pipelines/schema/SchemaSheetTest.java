package dev.sluice.pipelines.schema;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.stringContainsInOrder;

import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.Rule;
import org.junit.Test;

public final class SchemaSheetTest {
  private static final String SHOP =
      """
      __schema:
        - [type, name, properties]
        - [foreign_key, sale.buyer, {local_columns: [customer], foreign_table: customer, foreign_columns: [id], on_delete: cascade}]
        - [column, customer.id, {type: integer, nullable: false, autoincrement: true}]
        - [column, customer.e|mail, '{"length": 80}']
        - [index, customer.by_mail, {columns: [e|mail], unique: true, flags: [clustered]}]
        - [column, sale.customer, {type: integer}]
        - [column, sale.at, {type: datetime_immutable, default: CURRENT_TIMESTAMP}]
        - [table, sale]
        - [table, customer, {primary_key: [id]}]
      """;

  @Rule public final Trial trial = new Trial();

  @Test
  public void rowsInAnyOrderBecomeDocuments() throws IOException {
    trial.file("in.yaml", SHOP);
    assertThat(
        printed("markdown"),
        stringContainsInOrder(
            "| buyer | customer | customer (id) | CASCADE | NO ACTION |",
            "| e\\|mail | string(80) | yes |",
            "| by_mail | e\\|mail | unique, clustered |"));
    assertThat(
        printed("mermaid"),
        stringContainsInOrder(
            "erDiagram",
            "string e_mail UK \"e|mail\"",
            "\"customer\" |o--o{ \"sale\" : \"customer\""));
    assertThat(
        printed("d2"),
        stringContainsInOrder(
            "shape: sql_table",
            "\"id\": \"integer\" {constraint: primary_key}",
            "\"sale\".\"customer\" -> \"customer\".\"id\""));
    assertThat(printed("text"), containsString("at        datetime  yes   CURRENT_TIMESTAMP"));
  }

  @Test
  public void printedDdlRunsOnEachDatabase() throws IOException {
    trial.file("in.yaml", SHOP);
    for (TestDatabase.Kind kind : TestDatabase.BUILT_IN) {
      TestDatabase db = trial.database(kind);
      db.sql(
          printed(
              kind == TestDatabase.Kind.MARIADB ? "mysql" : kind.name().toLowerCase(Locale.ROOT)));
      db.sql(
          "insert into customer (\"e|mail\") values ('a'); insert into sale (customer) values (1)");
      assertThat(db.query("select customer from sale where at is not null"), contains("1"));
    }
  }

  @Test
  public void allMistakesAreShownWithSheetRowAndValue() throws IOException {
    trial.file(
        "in.yaml",
        SHOP
            + """
              - [column, sale.a, {type: money}]
              - [column, sale.b, '{"type": ']
              - [index, sale.c, {columns: [at], flags: [partial]}]
              - [index, sale.d, {columns: [nowhere]}]
              - [foreign_key, sale.e, {local_columns: [at], foreign_table: shelf, foreign_columns: [id]}]
              - [view, v]
              - [column, sale.f, {type: integer, default: "0); drop table sale"}]
              - [column, stock.g]
            """);
    String err = trial.sluice(2, "schema", "in.yaml", "--to", "sqlite:out.db").err();
    List<String> values =
        List.of(
            "money", "{\"type\": ", "partial", "nowhere", "shelf", "view", "drop table", "stock");
    for (int i = 0; i < values.size(); i++) {
      assertThat(
          err.lines().toList(),
          hasItem(
              stringContainsInOrder("in.yaml, sheet __schema, row " + (10 + i), values.get(i))));
    }
    assertThat(err.lines().toList(), hasSize(values.size()));
    assertThat(trial.exists("out.db"), is(false));
  }

  @Test
  public void brokenFilesAreNamed() throws IOException {
    for (Map.Entry<String, String> file :
        Map.of(
                "a.json",
                "{\"t\": [{\"a\": 1}",
                "b.json",
                "{\"t\": 3}",
                "c.yaml",
                "t: [a",
                "d.yaml",
                "- 1",
                "e.yaml",
                "",
                "f.xlsx",
                "text")
            .entrySet()) {
      trial.file(file.getKey(), file.getValue());
      assertThat(
          trial.sluice(2, "schema", file.getKey(), "--to", "text").err(),
          containsString(file.getKey()));
    }
  }

  @Test
  public void aNumberPastTheLimitIsPlaced() throws IOException {
    trial.file("in.yaml", "t:\n  - {code: 123e999}");
    assertThat(
        trial.sluice(2, "schema", "in.yaml", "--to", "text").err(),
        stringContainsInOrder("in.yaml", "line 2", "1000 digits", "quotes"));
  }

  @Test
  public void aSchemaAloneDoesNotReplaceRows() throws IOException {
    trial.file("in.yaml", SHOP + "sale: [{customer: 1}]");
    assertThat(
        trial.sluice(2, "schema", "in.yaml", "--to", "in.yaml").err(), containsString("--drop"));
    assertThat(trial.text("in.yaml"), containsString("customer: 1"));
  }

  private String printed(String target) throws IOException {
    return trial.sluice(0, "schema", "in.yaml", "--to", target).out();
  }
}
