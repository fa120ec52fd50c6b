package dev.sluice.flow.step;

import dev.sluice.model.job.Setting;

/** One kind of step, such as {@code select}, and how its options are read. */
public record StepKind(String name, Parser parser) {
  /** Reads a step's options. */
  @FunctionalInterface
  public interface Parser {
    Step parse(Setting body, Nested nested);
  }

  /** Reads what the step at hand has inside it. */
  public interface Nested {
    Chain chain(String branch, Setting steps);

    Read read(Setting source);
  }
}
