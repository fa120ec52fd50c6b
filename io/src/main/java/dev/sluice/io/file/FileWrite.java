package dev.sluice.io.file;

import dev.sluice.flow.Count;
import dev.sluice.flow.Output;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.Spool;
import dev.sluice.flow.Stage;
import dev.sluice.flow.Worker;
import dev.sluice.flow.beam.Wiring;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundStep;
import dev.sluice.flow.step.Step;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.flow.step.Upstream;
import dev.sluice.model.BadRow;
import dev.sluice.model.Row;
import dev.sluice.model.RowBatch;
import dev.sluice.model.Schema;
import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import org.apache.beam.sdk.values.PCollection;

/** A write to a file, or with "-" to standard output. */
public record FileWrite(String name, String template, FormatWriter writer) implements Step {
  public static FileWrite parse(Options options) {
    Setting path = options.require("file");
    return new FileWrite(
        path.text(), path.scalar().text(), Formats.of(options, path).writer().apply(options));
  }

  @Override
  public Step standIn() {
    return Step.PASS;
  }

  @Override
  public BoundStep bind(Upstream input, StepInfo info, Binding binding) {
    // Not by name, which often holds the day: a cursor has to carry over from one export to the
    // next.
    binding.effects().add(template, input, info);
    binding
        .mistakes()
        .check(
            info.location(),
            () -> {
              if (input.schema().known()) {
                writer.check(input.schema().allUsed());
              }
              binding
                  .shared(JobFiles.class, JobFiles::new)
                  .target(name, binding)
                  .add(info.id(), writer, input.schema());
            });
    return new EncodeRows(info, input.schema(), writer, input.consumed());
  }

  /** Spools each batch as a chunk under the position of its first row, and passes the rows on. */
  private record EncodeRows(StepInfo info, Schema output, FormatWriter writer, boolean consumed)
      implements BoundStep, Stage<RowBatch> {
    @Override
    public PCollection<RowBatch> expand(PCollection<RowBatch> input, Wiring wiring) {
      return wiring.apply(info, input, this);
    }

    @Override
    public Row salvage(Row row, RunContext context) {
      return row;
    }

    @Override
    public Worker<RowBatch> start(Output out, RunContext context) {
      FormatWriter.Encoder encoder = writer.encoder(output);
      Spool chunks = out.spool(FileTarget.chunks(info.id()));
      return batch -> {
        ByteSink chunk = chunks.begin(batch.rows().get(0).position());
        long written = 0;
        for (Row row : batch.rows()) {
          int before = chunk.size();
          try {
            encoder.encode(row, chunk);
          } catch (BadRow reason) {
            chunk.truncate(before);
            out.reject(row, reason);
            continue;
          }
          written++;
          if (consumed) {
            out.emit(row, 0);
          }
        }
        out.count(Count.IN, batch.rows().size());
        out.count(Count.OUT, written);
        if (written > 0) {
          encoder.finish(chunk);
          chunks.add();
        }
      };
    }
  }
}
