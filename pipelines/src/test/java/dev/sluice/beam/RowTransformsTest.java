package dev.sluice.beam;

import static dev.sluice.beam.RowMatchers.inAnyOrder;
import static dev.sluice.beam.RowMatchers.reject;
import static dev.sluice.beam.RowMatchers.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertThrows;

import dev.sluice.model.InvalidJob;
import dev.sluice.pipelines.TestDatabase;
import dev.sluice.pipelines.Trial;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;
import org.junit.Rule;
import org.junit.Test;

/** The transforms, in a pipeline of one's own. */
public class RowTransformsTest {
  private static final Schema ORDER =
      Schema.builder()
          .addInt32Field("seq")
          .addNullableStringField("id")
          .addStringField("total")
          .addArrayField("tags", Schema.FieldType.STRING)
          .build();

  @Rule public final transient TestPipeline pipeline = TestPipeline.create();
  @Rule public final transient Trial trial = new Trial();

  private PCollection<Row> orders(String... idsAndTotals) {
    return pipeline.apply(
        Create.of(
                IntStream.range(0, idsAndTotals.length / 2)
                    .mapToObj(
                        i ->
                            Row.withSchema(ORDER)
                                .addValues(
                                    i,
                                    idsAndTotals[2 * i],
                                    idsAndTotals[2 * i + 1],
                                    List.of("t" + i))
                                .build())
                    .toList())
            .withRowSchema(ORDER));
  }

  @Test
  public void rulesGiveRowsAndRejects() {
    RowsAndRejects added =
        orders("a", "1.50", "b", "x", null, "2")
            .apply(
                ApplyRules.add(
                    "total", "total::decimal * 2", "tag", "tags[0]", "day", "'2024-02-29'::date"));
    RowsAndRejects valid = added.rows().apply(ValidateRows.with("has_id", "id is not null"));
    PAssert.that(valid.rows())
        .satisfies(
            inAnyOrder(
                row(
                    "id",
                    "a",
                    "total",
                    3,
                    "tag",
                    "t0",
                    "tags",
                    List.of("t0"),
                    "day",
                    LocalDate.of(2024, 2, 29))));
    PAssert.that(added.rejects()).satisfies(inAnyOrder(reject("not a number", row("id", "b"))));
    PAssert.that(valid.rejects()).satisfies(inAnyOrder(reject("has_id", row("seq", 2))));
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void aRouteTakesTheFirstMatch() {
    Route.Result routed =
        orders("a", "200", "b", "20", "c", "2", "d", "x")
            .apply(Route.by("large", "total > 100", "medium", "total > 10"));
    PAssert.that(routed.get("large")).satisfies(inAnyOrder(row("id", "a")));
    PAssert.that(routed.get("medium")).satisfies(inAnyOrder(row("id", "b")));
    PAssert.that(routed.unmatched()).satisfies(inAnyOrder(row("id", "c")));
    PAssert.that(routed.rejects()).satisfies(inAnyOrder(reject("'x'", row("id", "d"))));
    pipeline.run().waitUntilFinish();
  }

  @Test
  public void anUpsertGoesByTheOrderColumn() {
    TestDatabase db = trial.database(TestDatabase.Kind.POSTGRESQL);
    db.sql("create table t(id text primary key, total int check (total > 0), tags text[])");
    RowsAndRejects result =
        orders("a", "1", "a", "2", "a", "-3", "b", "x")
            .apply(UpsertRows.into(db.url(), "t", "seq").withoutOrderColumn().withBatchSize(2));
    PAssert.that(result.rows()).satisfies(inAnyOrder(row("seq", 0), row("seq", 1)));
    PAssert.that(result.rejects())
        .satisfies(
            inAnyOrder(
                reject("check constraint", row("seq", 2)), reject("not a number", row("seq", 3))));
    pipeline.run().waitUntilFinish();
    assertThat(db.query("select * from t"), contains("a|2|{t1}"));
  }

  @Test
  public void anUpsertCanGiveItsRejectsAlone() {
    TestDatabase db = trial.database(TestDatabase.Kind.SQLITE);
    db.sql("create table t(seq int, id text primary key, total int check (total > 0), tags text)");
    RowsAndRejects result =
        orders("a", "1", "b", "-3")
            .apply(UpsertRows.into(db.url(), "t", "seq").withoutStoredRows());
    PAssert.that(result.rows()).empty();
    PAssert.that(result.rejects()).satisfies(inAnyOrder(reject("CHECK", row("id", "b"))));
    pipeline.run().waitUntilFinish();
    assertThat(db.query("select id from t"), contains("a"));
  }

  @Test
  public void aMistakeIsThrownWhenTheTransformIsAppliedAndMatchersCanFail() {
    pipeline.enableAbandonedNodeEnforcement(false);
    PCollection<Row> orders = orders("a", "1");
    assertThat(
        assertThrows(InvalidJob.class, () -> orders.apply(ApplyRules.select("t", "totl")))
            .getMessage(),
        containsString("did you mean 'total'"));
    assertThat(
        Row.withSchema(ORDER).addValues(1, "a", "1", List.of()).build(),
        allOf(row("seq", 1L), not(row("seq", 2)), not(row("none", 1))));
  }
}
