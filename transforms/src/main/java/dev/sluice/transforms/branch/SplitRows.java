package dev.sluice.transforms.branch;

import dev.sluice.flow.RunContext;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundStep;
import dev.sluice.flow.step.Chain;
import dev.sluice.flow.step.Step;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.flow.step.StepKind;
import dev.sluice.flow.step.Upstream;
import dev.sluice.model.Row;
import dev.sluice.model.RowBatch;
import dev.sluice.model.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.values.PCollection;

/** {@code split}: every branch gets every row, and the rows go on as they came. */
public final class SplitRows implements Step {
  public static final StepKind KIND =
      new StepKind(
          "split", (body, nested) -> new SplitRows(Branches.parse(body, nested, options -> {})));

  private final Branches branches;

  private SplitRows(Branches branches) {
    this.branches = branches;
  }

  @Override
  public List<Chain> branches() {
    return branches.chains();
  }

  @Override
  public Set<String> reads() {
    return branches.reads();
  }

  @Override
  public Set<String> sets() {
    return branches.sets();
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
