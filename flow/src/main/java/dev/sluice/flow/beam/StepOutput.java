package dev.sluice.flow.beam;

import com.google.common.collect.ImmutableMap;
import dev.sluice.flow.Note;
import dev.sluice.model.Reject;
import dev.sluice.model.RowBatch;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.TupleTag;

/** What a step's transform gives: the rows that go on, those that it rejected, and its notes. */
public record StepOutput(
    PCollection<RowBatch> rows, PCollection<Reject> rejects, PCollection<KV<Integer, Note>> notes)
    implements POutput {
  static final TupleTag<RowBatch> ROWS = new TupleTag<>("rows");
  static final TupleTag<Reject> REJECTS = new TupleTag<>("rejects");
  static final TupleTag<KV<Integer, Note>> NOTES = new TupleTag<>("notes");

  @Override
  public Pipeline getPipeline() {
    return rows.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return ImmutableMap.of(ROWS, rows, REJECTS, rejects, NOTES, notes);
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
