package example;

import dev.sluice.beam.ApplyRules;
import dev.sluice.beam.Route;
import dev.sluice.beam.RowsAndRejects;
import dev.sluice.beam.UpsertRows;
import dev.sluice.beam.ValidateRows;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.Row;

/** Sluice's transforms in a Beam pipeline of one's own. */
public record Orders(
    RowsAndRejects typed, RowsAndRejects valid, Route.Result bySize, RowsAndRejects stored) {
  /** Takes rows with the fields seq, id and total. */
  public static Orders load(PCollection<Row> orders, String database) {
    RowsAndRejects typed = orders.apply(ApplyRules.add("total", "total::decimal(12,2)"));
    RowsAndRejects valid = typed.rows().apply(ValidateRows.with("has_id", "id is not null"));
    Route.Result bySize = valid.rows().apply(Route.by("large", "total > 100"));
    RowsAndRejects stored =
        bySize.get("large").apply(UpsertRows.into(database, "large_orders", "seq").withKey("id"));
    return new Orders(typed, valid, bySize, stored);
  }
}
