package dev.sluice.model.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.model.Position;
import dev.sluice.model.value.Numbers;
import dev.sluice.model.value.Texts;
import java.math.BigDecimal;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that sort as the things they stand for. No key of a value is the start of another's, so
 * keys can be joined. Ledgers keep these bytes: changing them needs a new ledger format.
 */
public final class SortKeys {
  private SortKeys() {}

  public static void writePosition(Position position, ByteSink out) {
    writeInteger(position.input(), out);
    writeInteger(position.record(), out);
    for (int i = 0; i < position.path().size(); i++) {
      writeInteger(position.path().get(i), out);
    }
  }

  /** Equal values give equal keys. Integers, text and dates also keep their order. */
  public static void writeValue(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.write(0);
    } else if (value instanceof Long integer) {
      writeInteger(integer, out);
    } else if (value instanceof LocalDate date) {
      out.write('d' + 0x80);
      writeInteger(date.toEpochDay(), out);
    } else if (value instanceof BigDecimal
        || (value instanceof Double floating && Double.isFinite(floating))) {
      BigDecimal number = Numbers.toDecimal(value).stripTrailingZeros();
      if (number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
        writeInteger(number.longValue(), out);
      } else {
        writeBytes('n', number.toPlainString().getBytes(UTF_8), out);
      }
    } else if (value instanceof String text) {
      writeBytes('t', text.getBytes(UTF_8), out);
    } else {
      writeBytes('o', value instanceof byte[] bytes ? bytes : Texts.of(value).getBytes(UTF_8), out);
    }
  }

  /** The first byte tells sign and length, so a key's first eight bytes decide most comparisons. */
  public static void writeInteger(long value, ByteSink out) {
    int length = (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value) + 7) / 8;
    out.write(value < 0 ? 0x7f - length : 0x80 + length);
    for (int shift = 8 * (length - 1); shift >= 0; shift -= 8) {
      out.write((int) (value >> shift));
    }
  }

  private static void writeBytes(char tag, byte[] bytes, ByteSink out) {
    out.write(tag + 0x80);
    for (byte b : bytes) {
      if (b == 0 || b == 1) {
        out.write(1);
        out.write(b + 1);
      } else {
        out.write(b);
      }
    }
    out.write(0);
  }
}
