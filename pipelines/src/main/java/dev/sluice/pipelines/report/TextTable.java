package dev.sluice.pipelines.report;

import static java.util.stream.Collectors.joining;

import dev.sluice.model.value.Texts;
import java.util.List;
import java.util.stream.IntStream;

/** Lines up cells for a terminal. */
public final class TextTable {
  private static final int WIDEST_CELL = 40;

  private TextTable() {}

  /** The first row is the header. */
  public static String of(List<List<String>> rows) {
    return of(rows, WIDEST_CELL);
  }

  public static String of(List<List<String>> rows, int widestCell) {
    List<List<String>> cells =
        rows.stream()
            .map(row -> row.stream().map(cell -> Texts.printable(cell, widestCell)).toList())
            .toList();
    int[] widths =
        IntStream.range(0, cells.get(0).size())
            .map(column -> cells.stream().mapToInt(row -> length(row.get(column))).max().orElse(0))
            .toArray();
    StringBuilder table = new StringBuilder();
    for (List<String> row : cells) {
      table
          .append(
              IntStream.range(0, widths.length)
                  .mapToObj(
                      column ->
                          row.get(column) + " ".repeat(widths[column] - length(row.get(column))))
                  .collect(joining("  "))
                  .stripTrailing())
          .append('\n');
    }
    return table.toString();
  }

  private static int length(String text) {
    return text.codePointCount(0, text.length());
  }
}
