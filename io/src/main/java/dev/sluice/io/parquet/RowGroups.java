package dev.sluice.io.parquet;

import static java.util.Objects.requireNonNull;

import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.io.file.EmptyFile;
import dev.sluice.io.file.Headers;
import dev.sluice.io.file.OpenFile;
import dev.sluice.io.file.Part;
import dev.sluice.io.file.RecordCopier;
import dev.sluice.io.file.RecordCursor;
import dev.sluice.io.file.RewritingCopier;
import dev.sluice.io.file.SourceFile;
import dev.sluice.model.BadRow;
import dev.sluice.model.Column;
import dev.sluice.model.Mistake;
import dev.sluice.model.Schema;
import dev.sluice.model.Type;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** The row groups of a Parquet file from one index up to another. */
record RowGroups(
    SourceFile file, boolean binaryAsText, List<Column> columns, int from, int to, long firstRecord)
    implements OpenFile, Part {

  static OpenFile open(SourceFile file, boolean binaryAsText) throws IOException {
    Footer footer = footer(file);
    Headers.checkWidth(footer.schema().getFieldCount());
    List<Column> columns =
        Footer.decode(
            () ->
                footer.schema().getFields().stream()
                    .map(
                        field ->
                            new Column(
                                field.getName(),
                                field.isPrimitive() && !field.isRepetition(Repetition.REPEATED)
                                    ? Reading.of(field.asPrimitiveType(), binaryAsText).type()
                                    : Type.JSON))
                    .toList());
    if (Set.copyOf(Schema.of(columns).names()).size() < columns.size()) {
      throw new Mistake("two of its columns have the same name");
    }
    return columns.isEmpty()
        ? new EmptyFile()
        : new RowGroups(file, binaryAsText, columns, 0, footer.groups().size(), 1);
  }

  private static Footer footer(SourceFile file) throws IOException {
    try (FileChannel channel = FileChannel.open(file.path())) {
      return Footer.read(channel);
    }
  }

  @Override
  public Part whole() {
    return this;
  }

  @Override
  public List<Part> parts(long splitBytes) throws IOException {
    List<RowGroup> groups = footer(file).groups();
    List<Part> parts = new ArrayList<>();
    int start = from;
    long first = firstRecord;
    long rows = 0;
    long bytes = 0;
    for (int i = from; i < to - 1; i++) {
      rows += groups.get(i).getNum_rows();
      // A dictionary can make a value take next to no space, but not next to no time.
      bytes +=
          Math.max(
              groups.get(i).getTotal_byte_size(),
              4L * columns.size() * groups.get(i).getNum_rows());
      if (bytes >= splitBytes) {
        parts.add(new RowGroups(file, binaryAsText, columns, start, i + 1, first));
        start = i + 1;
        first += rows;
        rows = 0;
        bytes = 0;
      }
    }
    parts.add(new RowGroups(file, binaryAsText, columns, start, to, first));
    return parts;
  }

  @Override
  public RecordCursor open() throws IOException {
    Footer footer = footer(file);
    return Footer.decode(() -> new Cursor(this, footer));
  }

  @Override
  public RecordCopier copier(OutputStream out, WorkFolder work) {
    return new RewritingCopier(
        new ParquetWriter(PagePacker.Compression.SNAPPY, ParquetWriter.Unit.MICROS),
        Schema.of(columns),
        out,
        work);
  }

  private record Pages(Map<ColumnDescriptor, PageReader> columns, long rows)
      implements PageReadStore {
    @Override
    public PageReader getPageReader(ColumnDescriptor column) {
      return requireNonNull(columns.get(column));
    }

    @Override
    public long getRowCount() {
      return rows;
    }
  }

  private static final class Cursor implements RecordCursor {
    private final List<String> names;
    private final List<ColumnDescriptor> leaves;
    private final Iterator<RowGroup> groups;
    private final MessageColumnIO layout;
    private final RowAssembly row;
    private final Codecs codecs = new Codecs();
    private final FileChannel channel;
    private @Nullable RecordReader<RowAssembly> reader;
    private long left;
    private long number;

    Cursor(RowGroups part, Footer footer) throws IOException {
      names = Schema.of(part.columns()).names();
      leaves = footer.schema().getColumns();
      groups = footer.groups().subList(part.from(), part.to()).iterator();
      layout = new ColumnIOFactory(footer.createdBy()).getColumnIO(footer.schema());
      row = new RowAssembly(footer.schema(), part.binaryAsText());
      number = part.firstRecord() - 1;
      channel = FileChannel.open(part.file().path());
    }

    @Override
    public boolean next() throws IOException {
      return Footer.decode(this::advance);
    }

    private boolean advance() {
      while (left == 0) {
        if (!groups.hasNext()) {
          return false;
        }
        RowGroup group = groups.next();
        left = group.getNum_rows();
        reader = null;
        if (left > 0) {
          reader = layout.getRecordReader(pages(group), row);
        }
      }
      row.startRow();
      requireNonNull(reader).read();
      left--;
      number++;
      return true;
    }

    private Pages pages(RowGroup group) {
      Map<ColumnDescriptor, PageReader> columns = new HashMap<>();
      for (int i = 0; i < leaves.size(); i++) {
        PageReader pages =
            new ColumnPages(channel, group.getColumns().get(i).getMeta_data(), codecs);
        if (leaves.get(i).getMaxRepetitionLevel() == 0
            ? pages.getTotalValueCount() != group.getNum_rows()
            : pages.getTotalValueCount() < group.getNum_rows()) {
          throw new UncheckedIOException(
              Footer.damaged("a column does not have a value for each row"));
        }
        columns.put(leaves.get(i), pages);
      }
      return new Pages(columns, group.getNum_rows());
    }

    @Override
    public long line() {
      return number;
    }

    @Override
    public int size() {
      return row.size() + 8 * names.size();
    }

    @Override
    public @Nullable Object[] values() {
      BadRow flaw = row.flaw();
      if (flaw != null) {
        throw flaw;
      }
      return row.values().clone();
    }

    @Override
    public String raw() {
      return Json.print(Json.object(names, Arrays.asList(row.values())));
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
