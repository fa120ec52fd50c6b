package dev.sluice.beam;

import dev.sluice.pipelines.job.Nodes;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;

/** Rejects a row unless all rules are true, and names each that is not. It holds no state. */
public final class ValidateRows extends PTransform<PCollection<Row>, RowsAndRejects> {
  private final Map<String, String> rules;

  private ValidateRows(Map<String, String> rules) {
    this.rules = rules;
  }

  /** As in {@code with("has_email", "email like '%@%'")}. */
  public static ValidateRows with(String... namesAndRules) {
    return new ValidateRows(Nodes.pairs(namesAndRules));
  }

  @Override
  public RowsAndRejects expand(PCollection<Row> input) {
    LoneStep.Evaluation evaluation =
        LoneStep.bind("validate", rules, SendRows.columns(input)).evaluation();
    PCollectionTuple result =
        SendRows.apply(
            input,
            List.of(RowsAndRejects.ROWS),
            input.getSchema(),
            row -> {
              evaluation.of(BeamRows.values(row));
              return KV.of(0, row);
            });
    return new RowsAndRejects(result.get(RowsAndRejects.ROWS), result.get(RowsAndRejects.REJECTS));
  }
}
