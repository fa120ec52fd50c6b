package dev.sluice.dsl;

import dev.sluice.model.job.Node;
import java.util.List;
import java.util.Map;

/** A branch of a split, union or route. Immutable. */
public final class Branch extends StepList<Branch> {
  private Branch(List<Node> steps, Map<String, Object> options) {
    super(steps, options);
  }

  /** A branch that goes by its position. */
  public static Branch branch() {
    return new Branch(List.of(), Map.of());
  }

  /** A branch with a name. */
  public static Branch branch(String name) {
    return branch().option("name", name);
  }

  /** In a route, the rule for entering this branch. */
  public Branch when(String rule) {
    return option("when", rule);
  }

  @Override
  Branch with(List<Node> newSteps, Map<String, Object> newOptions) {
    return new Branch(newSteps, newOptions);
  }
}
