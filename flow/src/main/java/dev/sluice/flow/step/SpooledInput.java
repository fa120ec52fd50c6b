package dev.sluice.flow.step;

import static java.util.Objects.requireNonNull;

import dev.sluice.flow.Notes;
import dev.sluice.flow.Output;
import dev.sluice.flow.Spool;
import dev.sluice.flow.Topic;
import dev.sluice.flow.spill.KeyRange;
import dev.sluice.flow.spill.Merge;
import dev.sluice.flow.spill.SortedRuns;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.BadRow;
import dev.sluice.model.Position;
import dev.sluice.model.Row;
import dev.sluice.model.Schema;
import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.bytes.RowCodec;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input that cannot be read twice. Its rows are copied to the work folder, in case they are
 * rejected.
 */
public final class SpooledInput implements Input {
  private final String name;
  private final Schema schema;
  private final Tap tap;

  /** The worker's end. */
  public record Tap(int input) implements Serializable {
    Topic topic() {
      return new Topic(input, "source rows");
    }

    /** Counts a row, and passes it on or rejects it for its flaw. Gives its size. */
    public int read(
        long record, long line, @Nullable Object[] values, @Nullable BadRow flaw, Output out)
        throws IOException {
      Row row = new Row(new Position(input, record, line, List.of()), values);
      Spool copies = out.spool(topic());
      ByteSink copy = copies.begin(row.position());
      RowCodec.writeRow(row, copy);
      copies.add();
      if (flaw == null) {
        out.read(row, copy.size());
      } else {
        out.unreadable(row, flaw);
      }
      return copy.size();
    }
  }

  /** Adds itself to the job's inputs. */
  public SpooledInput(String name, Schema schema, Binding binding) {
    this.name = name;
    this.schema = schema;
    this.tap = new Tap(binding.inputs().size());
    binding.add(this);
  }

  public Tap tap() {
    return tap;
  }

  @Override
  public String name() {
    return name;
  }

  /** A row's record is the JSON object of its values. */
  @Override
  public SourceRows records(Notes notes, WorkFolder work) throws IOException {
    return new SourceRows(notes.runs(tap.topic(), work), schema);
  }

  /** Finds the copies again, by rising positions. */
  public static final class SourceRows implements Records {
    private final Merge copies;
    private final Schema schema;
    private @Nullable Row reached;

    private SourceRows(SortedRuns runs, Schema schema) {
      this.copies = runs.open(KeyRange.ALL);
      this.schema = schema;
    }

    public Row row(Position position) throws IOException {
      while (reached == null || reached.position().record() < position.record()) {
        reached = RowCodec.readRow(requireNonNull(copies.next()).payload());
      }
      return reached;
    }

    @Override
    public String at(Position position) throws IOException {
      return Json.print(Json.object(schema.names(), row(position).values()));
    }

    @Override
    public void close() throws IOException {
      copies.close();
    }
  }
}
