package dev.sluice.model.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.model.value.Texts;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;

/** A growing buffer of bytes, for one thread. */
public final class ByteSink extends OutputStream {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes = new byte[256];
  private int size;

  public int size() {
    return size;
  }

  /** The buffer itself, valid up to {@link #size} and until the next write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public void clear() {
    size = 0;
  }

  @Override
  public void write(int b) {
    reserve(1);
    bytes[size++] = (byte) b;
  }

  @Override
  public void write(byte[] source) {
    write(source, 0, source.length);
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  public void write(ByteSink source) {
    write(source.bytes, 0, source.size);
  }

  /** Eight bytes, the most significant first. */
  public void writeLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += Long.BYTES;
  }

  /** Seven bits to a byte, so that small numbers are short. */
  public void writeVarLong(long value) {
    reserve(10);
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  public void writeSized(byte[] source) {
    writeVarLong(source.length);
    write(source);
  }

  public void writeUtf8(String text) {
    write(text.getBytes(UTF_8));
  }

  /**
   * Writes a value as {@link Texts#of} spells it, for the commonest types without making a string.
   */
  public void writeText(Object value) {
    if (value instanceof Long integer && integer != Long.MIN_VALUE) {
      writeDigits(integer, 0);
    } else if (value instanceof BigDecimal decimal
        && decimal.scale() >= 0
        && decimal.scale() <= 18
        && decimal.precision() <= 18) {
      writeDigits(decimal.scaleByPowerOfTen(decimal.scale()).longValue(), decimal.scale());
    } else if (value instanceof LocalDate date && date.getYear() >= 0 && date.getYear() <= 9999) {
      reserve(10);
      writePair(date.getYear() / 100);
      writePair(date.getYear() % 100);
      bytes[size++] = '-';
      writePair(date.getMonthValue());
      bytes[size++] = '-';
      writePair(date.getDayOfMonth());
    } else {
      writeUtf8(Texts.of(value));
    }
  }

  private void writePair(int number) {
    bytes[size++] = (byte) ('0' + number / 10);
    bytes[size++] = (byte) ('0' + number % 10);
  }

  private void writeDigits(long unscaled, int scale) {
    reserve(22);
    if (unscaled < 0) {
      bytes[size++] = '-';
    }
    long rest = Math.abs(unscaled);
    int digits = 1;
    for (long bound = 10; digits < 19 && rest >= bound; bound *= 10) {
      digits++;
    }
    digits = Math.max(digits, scale + 1);
    size += digits + (scale > 0 ? 1 : 0);
    for (int i = 0, at = size; i < digits; i++) {
      if (i == scale && scale > 0) {
        bytes[--at] = '.';
      }
      bytes[--at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + more));
    }
  }
}
