package dev.sluice.beam;

import static java.util.Objects.requireNonNull;

import dev.sluice.model.Column;
import dev.sluice.model.InvalidJob;
import dev.sluice.model.Names;
import dev.sluice.pipelines.job.Nodes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.jspecify.annotations.Nullable;

/**
 * Works out columns by Sluice's expressions. It holds no state, and keeps windows and timestamps. A
 * row whose rule fails is rejected; a mistake in a rule throws {@link InvalidJob} when the
 * transform is applied.
 */
public final class ApplyRules extends PTransform<PCollection<Row>, RowsAndRejects> {
  private final Map<String, String> rules;
  private final boolean keepsOthers;

  private ApplyRules(Map<String, String> rules, boolean keepsOthers) {
    this.rules = rules;
    this.keepsOthers = keepsOthers;
  }

  /** Only these columns, as in {@code select("id", "ID::int", "email", "lower(Email)")}. */
  public static ApplyRules select(String... namesAndRules) {
    return new ApplyRules(Nodes.pairs(namesAndRules), false);
  }

  /** These columns and the others; an existing name is replaced in place. */
  public static ApplyRules add(String... namesAndRules) {
    return new ApplyRules(Nodes.pairs(namesAndRules), true);
  }

  @Override
  public RowsAndRejects expand(PCollection<Row> input) {
    LoneStep step = LoneStep.bind("select", rules, SendRows.columns(input));
    List<Column> computed = step.step().output().columns();
    List<Schema.Field> fields =
        new ArrayList<>(keepsOthers ? input.getSchema().getFields() : List.of());
    int kept = fields.size();
    List<Integer> places = new ArrayList<>();
    for (Column column : computed) {
      int existing =
          keepsOthers ? Names.find(column.name(), input.getSchema().getFieldNames()) : -1;
      places.add(existing >= 0 ? existing : fields.size());
      if (existing >= 0) {
        fields.set(existing, BeamRows.field(column.named(fields.get(existing).getName())));
      } else {
        fields.add(BeamRows.field(column));
      }
    }
    Schema output = Schema.builder().addFields(fields).build();
    LoneStep.Evaluation evaluation = step.evaluation();
    PCollectionTuple result =
        SendRows.apply(
            input,
            List.of(RowsAndRejects.ROWS),
            output,
            row -> {
              List<@Nullable Object> results =
                  requireNonNull(evaluation.of(BeamRows.values(row))).values();
              @Nullable Object[] values = new Object[output.getFieldCount()];
              for (int i = 0; i < kept; i++) {
                values[i] = row.getValue(i);
              }
              for (int i = 0; i < results.size(); i++) {
                values[places.get(i)] = BeamRows.toBeam(results.get(i), computed.get(i).type());
              }
              return KV.of(0, Row.withSchema(output).attachValues(Arrays.asList(values)));
            });
    return new RowsAndRejects(result.get(RowsAndRejects.ROWS), result.get(RowsAndRejects.REJECTS));
  }
}
