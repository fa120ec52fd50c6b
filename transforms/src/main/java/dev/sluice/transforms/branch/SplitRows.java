package dev.sluice.transforms.branch;

import dev.sluice.flow.RunContext;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundStep;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.flow.step.StepKind;
import dev.sluice.flow.step.Upstream;
import dev.sluice.model.Row;
import dev.sluice.model.RowBatch;
import dev.sluice.model.Schema;
import java.util.Collections;
import org.apache.beam.sdk.values.PCollection;

/** {@code split}: every branch gets every row, and the rows go on as they came. */
public final class SplitRows extends Branching {
  public static final StepKind KIND =
      new StepKind(
          "split", (body, nested) -> new SplitRows(Branches.parse(body, nested, options -> {})));

  private SplitRows(Branches branches) {
    super(branches);
  }

  @Override
  public BoundStep bind(Upstream input, StepInfo info, Binding binding) {
    return new Bound(
        info,
        input.schema(),
        new BoundBranches(branches, input.consumed(false), binding),
        branches.chains().size());
  }

  private record Bound(StepInfo info, Schema output, BoundBranches branches, int count)
      implements BoundStep {
    @Override
    public PCollection<RowBatch> expand(PCollection<RowBatch> input, Wiring wiring) {
      wiring.countPassing(info, input);
      branches.expand(Collections.nCopies(count, input), wiring);
      return input;
    }

    @Override
    public Row salvage(Row row, RunContext context) {
      return row;
    }

    @Override
    public Upstream after(Upstream input, StepInfo step) {
      return input.then(step, this).withParameters(branches.shared());
    }
  }
}
