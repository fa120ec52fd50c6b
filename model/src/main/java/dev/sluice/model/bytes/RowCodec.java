package dev.sluice.model.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.model.Cause;
import dev.sluice.model.Position;
import dev.sluice.model.Reject;
import dev.sluice.model.Row;
import dev.sluice.model.Type;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The binary form of rows and rejects within one run. It is never kept, so it has no version. */
public final class RowCodec {
  private static final List<Type.Kind> KINDS = List.of(Type.Kind.values());
  private static final List<Cause.Code> CODES = List.of(Cause.Code.values());

  private RowCodec() {}

  public static void writeRow(Row row, ByteSink out) {
    writePosition(row.position(), out);
    out.writeVarLong(row.size());
    for (int i = 0; i < row.size(); i++) {
      writeValue(row.get(i), out);
    }
  }

  public static Row readRow(ByteSource in) {
    Position position = readPosition(in);
    @Nullable Object[] values = new Object[in.readVarInt()];
    for (int i = 0; i < values.length; i++) {
      values[i] = readValue(in);
    }
    return new Row(position, values);
  }

  public static void writePosition(Position position, ByteSink out) {
    out.writeVarLong(position.input());
    out.writeVarLong(position.line());
    out.writeVarLong(position.record() - position.line());
    out.writeVarLong(position.path().size());
    for (int i = 0; i < position.path().size(); i++) {
      out.writeVarLong(position.path().get(i));
    }
  }

  public static Position readPosition(ByteSource in) {
    int input = in.readVarInt();
    long line = in.readVarLong();
    Position position = new Position(input, line + in.readVarLong(), line, List.of());
    for (int depth = in.readVarInt(); depth > 0; depth--) {
      position = position.child(in.readVarInt());
    }
    return position;
  }

  public static void writeReject(Reject reject, ByteSink out) {
    out.writeVarLong(reject.step());
    writeRow(reject.row(), out);
    writeCause(reject.cause(), out);
  }

  public static Reject readReject(ByteSource in) {
    return new Reject(in.readVarInt(), readRow(in), readCause(in));
  }

  public static void writeCause(Cause cause, ByteSink out) {
    out.write(CODES.indexOf(cause.code()));
    writeValue(cause.column(), out);
    writeValue(cause.message(), out);
  }

  public static Cause readCause(ByteSource in) {
    return new Cause(
        CODES.get(in.read()), (String) readValue(in), (String) requireNonNull(readValue(in)));
  }

  @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the run.
  public static void writeValue(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.write(Type.Kind.NULL.ordinal());
      return;
    }
    Type.Kind kind = Type.ofValue(value).kind();
    out.write(kind.ordinal());
    switch (kind) {
      case INT -> out.writeVarLong((Long) value);
      case DECIMAL -> {
        out.writeVarLong(((BigDecimal) value).scale());
        out.writeSized(((BigDecimal) value).unscaledValue().toByteArray());
      }
      case DOUBLE -> out.writeLong(Double.doubleToLongBits((Double) value));
      case BOOLEAN -> out.write((Boolean) value ? 1 : 0);
      case DATE -> out.writeVarLong(((LocalDate) value).toEpochDay());
      case TIME -> out.writeVarLong(((LocalTime) value).toNanoOfDay());
      case TIMESTAMP -> writeInstant(((LocalDateTime) value).toInstant(ZoneOffset.UTC), out);
      case TIMESTAMPTZ -> writeInstant((Instant) value, out);
      case BYTES -> out.writeSized((byte[]) value);
      default -> out.writeSized(Texts.of(value).getBytes(UTF_8));
    }
  }

  public static @Nullable Object readValue(ByteSource in) {
    return switch (KINDS.get(in.read())) {
      case TEXT -> in.readString();
      case INT -> in.readVarLong();
      case DECIMAL -> {
        int scale = in.readVarInt();
        yield new BigDecimal(new BigInteger(in.readSized()), scale);
      }
      case DOUBLE -> Double.longBitsToDouble(in.readLong());
      case BOOLEAN -> in.read() == 1;
      case DATE -> LocalDate.ofEpochDay(in.readVarLong());
      case TIME -> LocalTime.ofNanoOfDay(in.readVarLong());
      case TIMESTAMP -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC);
      case TIMESTAMPTZ -> readInstant(in);
      case BYTES -> in.readSized();
      case JSON -> Json.parse(in.readString());
      case ANY, NULL -> null;
    };
  }

  private static void writeInstant(Instant instant, ByteSink out) {
    out.writeVarLong(instant.getEpochSecond());
    out.writeVarLong(instant.getNano());
  }

  private static Instant readInstant(ByteSource in) {
    return Instant.ofEpochSecond(in.readVarLong(), in.readVarLong());
  }
}
