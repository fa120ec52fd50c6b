package dev.sluice.transforms.branch;

import dev.sluice.flow.step.Chain;
import dev.sluice.flow.step.Step;
import java.util.List;
import java.util.Set;

/** A step that has branches. */
abstract class Branching implements Step {
  final Branches branches;

  Branching(Branches branches) {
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
}
