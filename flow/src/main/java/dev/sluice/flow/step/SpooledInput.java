package dev.sluice.flow.step;

import static java.util.Objects.requireNonNull;

import dev.sluice.flow.Notes;
import dev.sluice.flow.Output;
import dev.sluice.flow.Split;
import dev.sluice.flow.Spool;
import dev.sluice.flow.Topic;
import dev.sluice.flow.spill.Entry;
import dev.sluice.flow.spill.KeyRange;
import dev.sluice.flow.spill.Merge;
import dev.sluice.flow.spill.SortedRuns;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.model.BadRow;
import dev.sluice.model.Position;
import dev.sluice.model.Row;
import dev.sluice.model.Schema;
import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.bytes.ByteSource;
import dev.sluice.model.bytes.RowCodec;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An input that cannot be read twice, so that its rows are kept in the work folder. Either the
 * driver fetches it whole, and then knows its size and can deal it out, or workers read it and
 * leave copies.
 */
public final class SpooledInput implements Input {
  private final String name;
  private final Schema schema;
  private final Binding binding;
  private final int index;
  private @Nullable SortedRuns fetched;

  /** Takes rows in order, and gives each one's size. */
  @FunctionalInterface
  public interface Sink {
    /** A row with a flaw is rejected for it. */
    int add(long record, long line, @Nullable Object[] values, @Nullable BadRow flaw)
        throws IOException;
  }

  /** Reads some or all of the input. */
  @FunctionalInterface
  public interface Reading {
    void into(Sink sink) throws IOException;
  }

  /** Adds itself to the job's inputs. */
  public SpooledInput(String name, Schema schema, Binding binding) {
    this.name = name;
    this.schema = schema;
    this.binding = binding;
    this.index = binding.inputs().all().size();
    binding.inputs().add(this);
  }

  public int index() {
    return index;
  }

  /** A source that the driver fetches when the run is prepared. */
  public BoundSource fetchedBy(Reading reading) {
    return binding.join(new Fetched(reading));
  }

  /** For a worker that reads part of an input: keeps each row, and passes it on. */
  public static Sink tap(int input, Output out) {
    return (record, line, values, flaw) -> {
      Row row = new Row(new Position(input, record, line, List.of()), values);
      int size = keep(row, flaw, out.spool(topic(input)));
      give(row, flaw, size, out);
      return size;
    };
  }

  private static Topic topic(int input) {
    return new Topic(input, "source rows");
  }

  private static int keep(Row row, @Nullable BadRow flaw, Spool spool) throws IOException {
    ByteSink entry = spool.begin(row.position());
    RowCodec.writeRow(row, entry);
    entry.write(flaw == null ? 0 : 1);
    if (flaw != null) {
      RowCodec.writeCause(flaw.reason(), entry);
    }
    spool.add();
    return entry.size();
  }

  private static void give(Row row, @Nullable BadRow flaw, int size, Output out) {
    if (flaw == null) {
      out.read(row, size);
    } else {
      out.unreadable(row, flaw);
    }
  }

  private static Split replay(SortedRuns runs, KeyRange range) {
    return (out, context) -> {
      try (Merge rows = runs.open(range)) {
        for (Entry entry = rows.next(); entry != null; entry = rows.next()) {
          ByteSource kept = entry.payload();
          give(
              RowCodec.readRow(kept),
              kept.read() == 0 ? null : new BadRow(RowCodec.readCause(kept)),
              entry.bytes().length,
              out);
        }
      }
    };
  }

  private final class Fetched implements BoundSource, Participant {
    private final Reading reading;

    Fetched(Reading reading) {
      this.reading = reading;
    }

    @Override
    public Schema schema() {
      return schema;
    }

    @Override
    public OptionalLong bytes() {
      return OptionalLong.of(0);
    }

    @Override
    public Phase phase() {
      return Phase.SOURCES;
    }

    @Override
    public void prepare() throws IOException {
      binding.inputs().addFetchedBytes(fetch().bytes());
    }

    @Override
    public List<Split> splits() throws IOException {
      SortedRuns runs = fetch();
      return runs
          .ranges((int) (1 + runs.bytes() / Math.max(1 << 20, binding.run().splitBytes())))
          .stream()
          .map(range -> replay(runs, range))
          .toList();
    }

    private SortedRuns fetch() throws IOException {
      if (fetched == null) {
        try (Spool spool = new Spool(topic(index), binding.work())) {
          reading.into(
              (record, line, values, flaw) ->
                  keep(new Row(new Position(index, record, line, List.of()), values), flaw, spool));
          fetched = new Notes(spool.finish()).runs(topic(index), binding.work());
        }
      }
      return fetched;
    }
  }

  @Override
  public String name() {
    return name;
  }

  /** A row's record is the JSON object of its values. */
  @Override
  public SourceRows records(Notes notes, WorkFolder work) throws IOException {
    return new SourceRows(fetched != null ? fetched : notes.runs(topic(index), work), schema);
  }

  /** Finds the kept rows again, by rising positions. */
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
