package dev.sluice.io.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.io.CountingOutputStream;
import dev.sluice.model.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Lays finished pages out in row groups, and ends the file with its footer. */
final class RowGroupWriter {
  private static final int GROUP_ROWS = 1 << 17;
  private static final int GROUP_BYTES = 32 << 20;

  private final List<StoredType> types;
  private final CompressionCodec codec;
  private final CountingOutputStream out;
  private final List<SchemaElement> schema = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<Page[]> held = new ArrayList<>();
  private long heldRows;
  private long heldBytes;

  RowGroupWriter(
      List<String> names, List<StoredType> types, CompressionCodec codec, OutputStream target)
      throws IOException {
    this.types = types;
    this.codec = codec;
    schema.add(new SchemaElement("schema").setNum_children(names.size()));
    for (int i = 0; i < names.size(); i++) {
      schema.add(types.get(i).element(names.get(i)));
    }
    out = new CountingOutputStream(target);
    out.write(Footer.MAGIC.getBytes(US_ASCII));
  }

  /** Takes a page for each column. */
  void add(int rows, Page[] pages) throws IOException {
    held.add(pages);
    heldRows += rows;
    // Tiny pages cost more as objects than as bytes.
    heldBytes += Arrays.stream(pages).mapToLong(page -> page.bytes().length + 64).sum();
    if (heldRows >= GROUP_ROWS || heldBytes >= GROUP_BYTES) {
      writeGroup();
    }
  }

  void finish() throws IOException {
    if (heldRows > 0) {
      writeGroup();
    }
    ByteSink footer = new ByteSink();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups)
            .setCreated_by("Sluice")
            .setColumn_orders(
                Collections.nCopies(types.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
        footer);
    PageValues.writeInt(footer.size(), footer);
    footer.writeUtf8(Footer.MAGIC);
    out.write(footer.toArray());
  }

  private void writeGroup() throws IOException {
    long start = out.getCount();
    List<ColumnChunk> chunks = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      chunks.add(writeColumn(i));
    }
    groups.add(
        new RowGroup(
                chunks,
                chunks.stream()
                    .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
                    .sum(),
                heldRows)
            .setFile_offset(start)
            .setTotal_compressed_size(out.getCount() - start));
    held.clear();
    heldRows = 0;
    heldBytes = 0;
  }

  private ColumnChunk writeColumn(int column) throws IOException {
    long start = out.getCount();
    List<Page> pages = held.stream().map(batch -> batch[column]).toList();
    for (Page page : pages) {
      out.write(page.bytes());
    }
    SchemaElement element = schema.get(column + 1);
    return new ColumnChunk()
        .setFile_offset(0)
        .setMeta_data(
            new ColumnMetaData(
                    element.getType(),
                    List.of(Encoding.PLAIN, Encoding.RLE),
                    List.of(element.getName()),
                    codec,
                    heldRows,
                    pages.stream().mapToLong(Page::plainBytes).sum(),
                    out.getCount() - start,
                    start)
                .setStatistics(statistics(pages, types.get(column).layout().integerBytes)));
  }

  private static Statistics statistics(List<Page> pages, int integerBytes) {
    Statistics statistics =
        new Statistics().setNull_count(pages.stream().mapToLong(Page::nulls).sum());
    long least = pages.stream().mapToLong(Page::least).min().orElseThrow();
    long greatest = pages.stream().mapToLong(Page::greatest).max().orElseThrow();
    return least > greatest
        ? statistics
        : statistics
            .setMin_value(plain(least, integerBytes))
            .setMax_value(plain(greatest, integerBytes));
  }

  private static byte[] plain(long value, int bytes) {
    return Arrays.copyOf(
        ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array(),
        bytes);
  }
}
