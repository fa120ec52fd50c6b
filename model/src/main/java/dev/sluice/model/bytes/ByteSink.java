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
import java.util.stream.LongStream;

/** A growing buffer of bytes, for one thread. */
public final class ByteSink extends OutputStream {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final VarHandle PAIRS =
      MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();
  private static final byte[] TRUE = Texts.of(true).getBytes(UTF_8);
  private static final byte[] FALSE = Texts.of(false).getBytes(UTF_8);
  private static final short[] DIGIT_PAIRS = new short[100];

  static {
    for (int i = 0; i < DIGIT_PAIRS.length; i++) {
      DIGIT_PAIRS[i] = (short) ((('0' + i / 10) << 8) | ('0' + i % 10));
    }
  }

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

  /** Takes off the bytes from an index on, and gives them. */
  public byte[] cut(int from) {
    byte[] end = Arrays.copyOfRange(bytes, from, size);
    size = from;
    return end;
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
    } else if (value instanceof Boolean flag) {
      write(flag ? TRUE : FALSE);
    } else {
      writeUtf8(Texts.of(value));
    }
  }

  /** The same, and tells whether any byte is among those that a table of 256 flags marks. */
  public boolean writeText(String text, boolean[] marked) {
    int length = text.length();
    reserve(length);
    byte[] target = bytes;
    int start = size;
    boolean found = false;
    int ascii = 0;
    // Most text is short and ASCII, for which one pass beats encoding, copying and searching.
    for (char c; ascii < length && (c = text.charAt(ascii)) < 0x80; ascii++) {
      target[start + ascii] = (byte) c;
      found |= marked[c];
    }
    if (ascii == length) {
      size += length;
      return found;
    }
    writeUtf8(text);
    for (int i = start + ascii; i < size; i++) {
      found |= marked[bytes[i] & 0xff];
    }
    return found;
  }

  private void writePair(int number) {
    PAIRS.set(bytes, size, DIGIT_PAIRS[number]);
    size += 2;
  }

  private void writeDigits(long unscaled, int scale) {
    reserve(22);
    if (unscaled < 0) {
      bytes[size++] = '-';
    }
    long magnitude = Math.abs(unscaled);
    if (scale == 0) {
      writeUnsigned(magnitude, 1);
      return;
    }
    long whole = magnitude / POWERS_OF_TEN[scale];
    writeUnsigned(whole, 1);
    bytes[size++] = '.';
    writeUnsigned(magnitude - whole * POWERS_OF_TEN[scale], scale);
  }

  private void writeUnsigned(long number, int leastDigits) {
    // 1233 / 4096 is close enough to log10(2) to be off by at most one digit.
    int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
    int start = size;
    size += Math.max(leastDigits, estimate + (number >= POWERS_OF_TEN[estimate] ? 1 : 0));
    long rest = number;
    int at = size;
    for (; at - start > 1; rest /= 100) {
      at -= 2;
      PAIRS.set(bytes, at, DIGIT_PAIRS[(int) (rest % 100)]);
    }
    if (at > start) {
      bytes[start] = (byte) ('0' + rest);
    }
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, size + more));
    }
  }
}
