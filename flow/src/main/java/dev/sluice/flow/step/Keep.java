package dev.sluice.flow.step;

import dev.sluice.flow.Notes;
import dev.sluice.flow.Topic;
import dev.sluice.flow.Worker;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.Row;
import dev.sluice.model.RowBatch;
import dev.sluice.model.Schema;
import java.io.IOException;
import org.apache.beam.sdk.values.PCollection;

/** Keeps a copy of the rows that reach a step, for the driver to go through in order afterwards. */
public record Keep(StepInfo info, Schema input, BoundStep step) implements BoundStep {
  public static void forEachRow(StepInfo info, Notes notes, WorkFolder work, Worker<Row> action)
      throws IOException {
    notes.forEachRow(topic(info), work, action);
  }

  private static Topic topic(StepInfo info) {
    return new Topic(info.id(), "kept");
  }

  @Override
  public Schema output() {
    return step.output();
  }

  @Override
  public PCollection<RowBatch> expand(PCollection<RowBatch> rows, Wiring wiring) {
    // A step that is kept for its own ends may also be inspected.
    if (!(step instanceof Keep)) {
      wiring.spool(info, rows, topic(info));
    }
    return step.expand(rows, wiring);
  }

  @Override
  public Upstream after(Upstream before, StepInfo place) {
    return step.after(before, place);
  }
}
