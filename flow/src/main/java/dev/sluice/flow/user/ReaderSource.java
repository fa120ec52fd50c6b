package dev.sluice.flow.user;

import com.google.common.base.Throwables;
import dev.sluice.api.RowReader;
import dev.sluice.api.Values;
import dev.sluice.flow.Output;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.Split;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundSource;
import dev.sluice.flow.step.Source;
import dev.sluice.flow.step.SpooledInput;
import dev.sluice.model.BadRow;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Schema;
import dev.sluice.model.Type;
import dev.sluice.model.job.Options;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.Notation;
import dev.sluice.model.value.Texts;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A {@code read} by a {@link RowReader}. */
public record ReaderSource(String name, RowReader reader) implements Source {
  private static final int SMALL_BYTES = 1 << 10;

  public static ReaderSource parse(Options options) {
    RowReader reader = UserCode.create(options, "java", RowReader.class);
    return new ReaderSource(reader.getClass().getSimpleName(), reader);
  }

  @Override
  public BoundSource bind(Binding binding) {
    Schema schema = Schema.of(UserCode.call(reader::columns, this::name));
    Split all =
        new Reading(
            name, UserCode.sendable(reader), schema, new SpooledInput(name, schema, binding).tap());
    return BoundSource.of(
        schema,
        reader.isSmall() ? OptionalLong.of(SMALL_BYTES) : OptionalLong.empty(),
        List.of(all));
  }

  private record Reading(String name, RowReader reader, Schema schema, SpooledInput.Tap tap)
      implements Split {
    @Override
    public void read(Output out, RunContext context) {
      Conversions conversions = new Conversions(Notation.PLAIN, context.zone());
      AtomicLong count = new AtomicLong();
      try {
        reader.read(row -> give(row, count.incrementAndGet(), conversions, out));
      } catch (Exception e) {
        // Later steps run within the reader's call, and their failures are not its own.
        throw Throwables.getCausalChain(e).stream()
            .filter(JobFailure.class::isInstance)
            .map(JobFailure.class::cast)
            .findFirst()
            .orElseGet(
                () ->
                    new JobFailure(
                        "the reader "
                            + name
                            + " failed after "
                            + Texts.count(count.get(), "row")
                            + ": "
                            + e,
                        e));
      }
    }

    private void give(Values row, long line, Conversions conversions, Output out) {
      @Nullable Object[] values;
      BadRow flaw = null;
      try {
        values = row.arranged(schema, conversions);
      } catch (BadRow reason) {
        values =
            row.arranged(
                Schema.of(schema.columns().stream().map(column -> column.typed(Type.ANY)).toList()),
                conversions);
        flaw = reason;
      }
      try {
        tap.read(line, line, values, flaw, out);
      } catch (IOException e) {
        throw JobFailure.io("cannot use the work folder", e);
      }
    }
  }
}
