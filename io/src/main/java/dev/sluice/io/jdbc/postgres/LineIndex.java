package dev.sluice.io.jdbc.postgres;

import dev.sluice.io.jdbc.StagedRow;
import dev.sluice.model.bytes.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;

/**
 * Finds staged rows by a line of their cells. It keeps hashes, and spells a row's line again to be
 * sure.
 */
final class LineIndex {
  private final List<StagedRow> rows;
  private final BiConsumer<StagedRow, ByteSink> spelling;
  private final ByteSink spelled = new ByteSink();
  private final CRC32C crc = new CRC32C();

  /** A hash in the upper half and a row's index plus one in the lower, or 0. */
  private final long[] slots;

  /** Of rows that follow each other with one key, only the first is found. */
  LineIndex(List<StagedRow> rows, BiConsumer<StagedRow, ByteSink> spelling) {
    this.rows = rows;
    this.spelling = spelling;
    this.slots = new long[Integer.highestOneBit(3 * rows.size())];
    for (int i = 0; i < rows.size(); i++) {
      if (i == 0 || !rows.get(i).entry().sameGroup(rows.get(i - 1).entry())) {
        spell(i);
        int hash = hash(spelled.array(), spelled.size());
        int slot = hash & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = following(slot);
        }
        slots[slot] = ((long) hash << Integer.SIZE) | (i + 1);
      }
    }
  }

  /** The index of the row with that line, or -1. */
  int find(byte[] line) {
    int hash = hash(line, line.length);
    for (int slot = hash & (slots.length - 1); slots[slot] != 0; slot = following(slot)) {
      if ((int) (slots[slot] >> Integer.SIZE) == hash) {
        int index = (int) slots[slot] - 1;
        spell(index);
        if (Arrays.equals(spelled.array(), 0, spelled.size(), line, 0, line.length)) {
          return index;
        }
      }
    }
    return -1;
  }

  private int following(int slot) {
    return (slot + 1) & (slots.length - 1);
  }

  private void spell(int index) {
    spelled.clear();
    spelling.accept(rows.get(index), spelled);
  }

  private int hash(byte[] line, int length) {
    crc.reset();
    crc.update(line, 0, length);
    return (int) crc.getValue();
  }
}
