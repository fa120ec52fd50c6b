package dev.sluice.flow.step;

import dev.sluice.flow.RunContext;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.model.Row;
import dev.sluice.model.RowBatch;
import dev.sluice.model.Schema;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** A step that has been checked against its input and is ready to become part of a pipeline. */
public interface BoundStep {
  /** Stands, in a salvaged row, for a value that could not be worked out. */
  Object UNKNOWN = new Object();

  Schema output();

  /**
   * Adds the step's transforms and gives its rows; any collection will do if they are not consumed.
   */
  PCollection<RowBatch> expand(PCollection<RowBatch> input, Wiring wiring);

  /**
   * What a rejected row would have become here, as far as that can be told, or null if not at all.
   */
  default @Nullable Row salvage(Row row, RunContext context) {
    return null;
  }

  /** Whether one row's fate here depends on other rows. */
  default boolean mixesRows() {
    return false;
  }

  /** What the step after this one sees. */
  default Upstream after(Upstream input, StepInfo info) {
    return input.then(info, this);
  }

  /** A step that does nothing to its rows. */
  record Passing(StepInfo info, Schema output) implements BoundStep {
    @Override
    public PCollection<RowBatch> expand(PCollection<RowBatch> input, Wiring wiring) {
      wiring.countPassing(info, input);
      return input;
    }

    @Override
    public Row salvage(Row row, RunContext context) {
      return row;
    }
  }

  /** A step that a mistake kept from being bound. It is never expanded. */
  record Broken(Schema output) implements BoundStep {
    @Override
    public PCollection<RowBatch> expand(PCollection<RowBatch> input, Wiring wiring) {
      throw new IllegalStateException("a job with mistakes cannot run");
    }
  }
}
