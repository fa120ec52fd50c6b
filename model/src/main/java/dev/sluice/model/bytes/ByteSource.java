package dev.sluice.model.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads back what a {@link ByteSink} wrote. */
public final class ByteSource {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final byte[] bytes;
  private int at;

  public ByteSource(byte[] bytes) {
    this(bytes, 0);
  }

  public ByteSource(byte[] bytes, int offset) {
    this.bytes = bytes;
    this.at = offset;
  }

  public int offset() {
    return at;
  }

  public int read() {
    return bytes[at++] & 0xff;
  }

  public long readLong() {
    at += Long.BYTES;
    return (long) LONGS.get(bytes, at - Long.BYTES);
  }

  public long readVarLong() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int readVarInt() {
    return (int) readVarLong();
  }

  public byte[] readSized() {
    int length = readVarInt();
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  public String readString() {
    int length = readVarInt();
    at += length;
    return new String(bytes, at - length, length, UTF_8);
  }
}
