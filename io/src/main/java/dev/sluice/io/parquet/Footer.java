package dev.sluice.io.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** What the end of a Parquet file says of its content. */
record Footer(MessageType schema, List<RowGroup> groups, @Nullable String createdBy) {
  static final String MAGIC = "PAR1";

  private static final int MAX_BYTES = 64 << 20;

  /** Work with the library, which tells of damage by all kinds of exception. */
  @FunctionalInterface
  interface Decoding<T> {
    T run() throws IOException;
  }

  static Footer read(FileChannel file) throws IOException {
    long size = file.size();
    String start = new String(bytes(file, 0, (int) Math.min(4, size)), ISO_8859_1);
    byte[] tail = size < 12 ? new byte[8] : bytes(file, size - 8, 8);
    if (!start.equals(MAGIC)) {
      throw new IOException(
          start.equals("PARE")
              ? "it is encrypted"
              : "it is not Parquet; if it has another format, set format in the read");
    }
    if (!new String(tail, 4, 4, ISO_8859_1).equals(MAGIC)) {
      throw new EOFException();
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length < 0 || length > size - 12) {
      throw damaged("its footer has a wrong length");
    }
    if (length > MAX_BYTES) {
      throw new IOException("its footer is past the limit of 64 MB");
    }
    byte[] encoded = bytes(file, size - 8 - length, length);
    return decode(
        () -> {
          FileMetaData all;
          try {
            all = Util.readFileMetaData(new ByteArrayInputStream(encoded), length);
          } catch (IOException e) {
            throw damaged("its footer cannot be read");
          }
          if (all.isSetEncryption_algorithm()) {
            throw new IOException("it is encrypted");
          }
          if (all.getRow_groups().stream().anyMatch(group -> group.getNum_rows() < 0)
              || (all.getNum_rows() != 0
                  && all.getNum_rows()
                      != all.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum())) {
            throw damaged("its counts of rows do not add up");
          }
          MessageType schema =
              new ParquetMetadataConverter()
                  .fromParquetMetadata(new FileMetaData(1, all.getSchema(), 0, List.of()))
                  .getFileMetaData()
                  .getSchema();
          return new Footer(schema, all.getRow_groups(), all.getCreated_by());
        });
  }

  /** A damaged length can ask for any amount of memory, which fails at once and harms nothing. */
  static <T> T decode(Decoding<T> decoding) throws IOException {
    try {
      return decoding.run();
    } catch (RuntimeException | StackOverflowError e) {
      Throwable cause = Throwables.getRootCause(e);
      throw Throwables.getCausalChain(e).stream()
          .filter(UncheckedIOException.class::isInstance)
          .findFirst()
          .map(known -> requireNonNull(((UncheckedIOException) known).getCause()))
          .orElseGet(
              () ->
                  new IOException(
                      "the Parquet file is damaged: its content cannot be decoded", cause));
    } catch (OutOfMemoryError e) {
      throw new IOException(
          "the Parquet file is damaged, or needs a larger heap (JAVA_OPTS=-Xmx2g)", e);
    }
  }

  static IOException damaged(String detail) {
    return new IOException("the Parquet file is damaged: " + detail);
  }

  static byte[] bytes(FileChannel file, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    if (Channels.newInputStream(file.position(offset)).readNBytes(bytes, 0, length) < length) {
      throw new EOFException();
    }
    return bytes;
  }
}
