package dev.sluice.beam;

import dev.sluice.model.BadRow;
import dev.sluice.model.Column;
import java.io.Serializable;
import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;

/** Sends each row, or what is made of it, to one of some outputs, or else to the rejects. */
final class SendRows extends DoFn<Row, Row> {
  /** Decides for one row. May throw {@link BadRow}. */
  interface Decision extends Serializable {
    KV<Integer, Row> of(Row row);
  }

  private final List<TupleTag<Row>> outputs;
  private final Schema rejectSchema;
  private final Decision decision;

  private SendRows(List<TupleTag<Row>> outputs, Schema rejectSchema, Decision decision) {
    this.outputs = outputs;
    this.rejectSchema = rejectSchema;
    this.decision = decision;
  }

  static PCollectionTuple apply(
      PCollection<Row> input, List<TupleTag<Row>> outputs, Schema outputSchema, Decision decision) {
    Schema rejectSchema = RowsAndRejects.rejectSchema(input.getSchema());
    PCollectionTuple result =
        input.apply(
            ParDo.of(new SendRows(outputs, rejectSchema, decision))
                .withOutputTags(RowsAndRejects.REJECTS, TupleTagList.of(List.copyOf(outputs))));
    outputs.forEach(tag -> result.get(tag).setRowSchema(outputSchema));
    result.get(RowsAndRejects.REJECTS).setRowSchema(rejectSchema);
    return result;
  }

  static List<Column> columns(PCollection<Row> input) {
    return input.getSchema().getFields().stream().map(BeamRows::column).toList();
  }

  @ProcessElement
  public void process(ProcessContext context) {
    KV<Integer, Row> result;
    try {
      result = decision.of(context.element());
    } catch (BadRow reason) {
      context.output(RowsAndRejects.reject(rejectSchema, context.element(), reason.reason()));
      return;
    }
    context.output(outputs.get(result.getKey()), result.getValue());
  }
}
