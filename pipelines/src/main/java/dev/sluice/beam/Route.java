package dev.sluice.beam;

import dev.sluice.pipelines.job.Nodes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/** Sends each row to the side output of the first rule that is true. It holds no state. */
public final class Route extends PTransform<PCollection<Row>, Route.Result> {
  private static final TupleTag<Row> UNMATCHED = new TupleTag<>("unmatched");

  private final Map<String, String> rules;

  private Route(Map<String, String> rules) {
    this.rules = rules;
  }

  /** As in {@code by("large", "total > 100", "french", "country = 'FR'")}. */
  public static Route by(String... namesAndRules) {
    return new Route(Nodes.pairs(namesAndRules));
  }

  private static TupleTag<Row> tag(String name) {
    return new TupleTag<>("branch " + name);
  }

  @Override
  public Result expand(PCollection<Row> input) {
    List<LoneStep.Evaluation> tests =
        rules.values().stream()
            .map(rule -> LoneStep.bind("filter", rule, SendRows.columns(input)).evaluation())
            .toList();
    List<TupleTag<Row>> outputs =
        Stream.concat(rules.keySet().stream().map(Route::tag), Stream.of(UNMATCHED)).toList();
    return new Result(
        SendRows.apply(
            input,
            outputs,
            input.getSchema(),
            row -> {
              @Nullable Object[] values = BeamRows.values(row);
              int branch = 0;
              while (branch < tests.size() && tests.get(branch).of(values) == null) {
                branch++;
              }
              return KV.of(branch, row);
            }));
  }

  /** The rows of each branch. */
  public record Result(PCollectionTuple outputs) implements POutput {
    /** The rows whose first true rule has this name. */
    public PCollection<Row> get(String name) {
      return outputs.get(tag(name));
    }

    /** The rows for which no rule is true. */
    public PCollection<Row> unmatched() {
      return outputs.get(UNMATCHED);
    }

    /** The rows for which a rule failed, as in {@link RowsAndRejects#rejects}. */
    public PCollection<Row> rejects() {
      return outputs.get(RowsAndRejects.REJECTS);
    }

    @Override
    public Pipeline getPipeline() {
      return outputs.getPipeline();
    }

    @Override
    public Map<TupleTag<?>, PValue> expand() {
      return outputs.expand();
    }

    @Override
    public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
  }
}
