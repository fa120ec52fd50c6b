package example;

import static dev.sluice.beam.RowMatchers.inAnyOrder;
import static dev.sluice.beam.RowMatchers.reject;
import static dev.sluice.beam.RowMatchers.row;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.testing.PAssert;
import org.apache.beam.sdk.testing.TestPipeline;
import org.apache.beam.sdk.transforms.Create;
import org.apache.beam.sdk.values.Row;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class OrdersTest {
  private static final Schema ORDER =
      Schema.builder()
          .addInt32Field("seq")
          .addNullableStringField("id")
          .addStringField("total")
          .build();

  @Rule public final TestPipeline pipeline = TestPipeline.create();
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private static Row order(int seq, String id, String total) {
    return Row.withSchema(ORDER).addValues(seq, id, total).build();
  }

  @Test
  public void theLastLargeOrderOfAnIdIsStored() throws SQLException {
    String database = "sqlite:" + folder.getRoot() + "/shop.db";
    Create.Values<Row> input =
        Create.of(
                order(2, "a", "300"),
                order(1, "a", "200"),
                order(3, "b", "5.50"),
                order(4, "c", "many"),
                order(5, null, "1"))
            .withRowSchema(ORDER);

    Orders orders = Orders.load(pipeline.apply(input), database);

    PAssert.that(orders.bySize().unmatched()).satisfies(inAnyOrder(row("id", "b")));
    PAssert.that(orders.valid().rejects()).satisfies(inAnyOrder(reject("has_id", row("seq", 5))));
    PAssert.that(orders.typed().rejects()).satisfies(inAnyOrder(reject("many", row("id", "c"))));
    PAssert.that(orders.stored().rows()).satisfies(inAnyOrder(row("seq", 1), row("seq", 2)));
    pipeline.run().waitUntilFinish();
    try (Connection connection = DriverManager.getConnection("jdbc:" + database);
        ResultSet sum =
            connection.createStatement().executeQuery("select sum(total) from large_orders")) {
      assertThat(sum.getInt(1), is(300));
    }
  }
}
