package dev.sluice.beam;

import com.google.common.collect.ImmutableMap;
import dev.sluice.model.Cause;
import java.util.Arrays;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PInput;
import org.apache.beam.sdk.values.POutput;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;

/**
 * The result of a transform that may reject rows.
 *
 * @param rejects rows with the fields {@code column} (or null), {@code code}, {@code message} and
 *     {@code row}, which is the row as it came
 */
public record RowsAndRejects(PCollection<Row> rows, PCollection<Row> rejects) implements POutput {
  static final TupleTag<Row> ROWS = new TupleTag<>("rows");
  static final TupleTag<Row> REJECTS = new TupleTag<>("rejects");

  static Schema rejectSchema(Schema input) {
    return Schema.builder()
        .addNullableStringField("column")
        .addStringField("code")
        .addStringField("message")
        .addRowField("row", input)
        .build();
  }

  static Row reject(Schema rejectSchema, Row row, Cause cause) {
    return Row.withSchema(rejectSchema)
        .attachValues(Arrays.asList(cause.column(), cause.code().label(), cause.message(), row));
  }

  @Override
  public Pipeline getPipeline() {
    return rows.getPipeline();
  }

  @Override
  public Map<TupleTag<?>, PValue> expand() {
    return ImmutableMap.of(ROWS, rows, REJECTS, rejects);
  }

  @Override
  public void finishSpecifyingOutput(String name, PInput input, PTransform<?, ?> transform) {}
}
