package dev.sluice.io.file;

import dev.sluice.model.Mistake;
import dev.sluice.model.value.DateText;
import dev.sluice.model.value.NumberText;
import dev.sluice.model.value.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes column names of the cells of a header row, and tells such a row from a title or data. */
public final class Headers {
  /** How many rows at the top of a file may be titles. */
  public static final int MAX_TITLE_ROWS = 30;

  public static final int MAX_COLUMNS = 20_000;

  private Headers() {}

  /** Trims each name, numbers a blank one by its place, and gives a repeated one a suffix. */
  public static List<String> names(List<String> cells) {
    checkWidth(cells.size());
    Set<String> given = cells.stream().map(Texts::strip).collect(Collectors.toSet());
    Set<String> names = new LinkedHashSet<>();
    for (String cell : cells) {
      String base =
          Texts.strip(cell).isEmpty() ? "column_" + (names.size() + 1) : Texts.strip(cell);
      String name = base;
      for (int copy = 2;
          names.contains(name) || (!name.equals(Texts.strip(cell)) && given.contains(name));
          copy++) {
        name = base + "_" + copy;
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  public static void checkWidth(int columns) {
    if (columns > MAX_COLUMNS) {
      throw new Mistake("it is past the limit of " + Texts.count(MAX_COLUMNS, "column"));
    }
  }

  /**
   * The index of the header among a file's first rows, empty ones included, or -1 if all are empty.
   * A row is passed over as a title only if a later one is clearly more of a header.
   */
  public static int find(List<List<String>> rows) {
    int first =
        IntStream.range(0, rows.size()).filter(i -> filled(rows.get(i)) > 0).findFirst().orElse(-1);
    if (first < 0) {
      return -1;
    }
    List<String> top = rows.get(first);
    int widestTitle = filled(top);
    int wideTitles = widestTitle > 1 ? 1 : 0;
    boolean apart = false;
    for (int i = first + 1; i < Math.min(rows.size(), first + MAX_TITLE_ROWS); i++) {
      List<String> row = rows.get(i);
      int filled = filled(row);
      if (filled == 0) {
        apart = true;
        continue;
      }
      boolean outdoes =
          apart
              ? filled > widestTitle
                  || (filled > 1 && filled == widestTitle && !looksLikeNames(top) && i - first < 4)
              : filled >= 2 * widestTitle;
      // With no empty row between, several rows of several cells are a table, and so is a header
      // with blank names.
      boolean tableAbove =
          !apart
              && (wideTitles > 1
                  || (top.size() == row.size()
                      && hasInnerGap(top)
                      && (widestTitle > 1 || row.size() == 2)));
      boolean prose =
          !apart && top.size() == 1 && row.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
      if (outdoes) {
        return looksLikeNames(row) && !tableAbove && !prose ? i : first;
      }
      widestTitle = Math.max(widestTitle, filled);
      wideTitles += filled > 1 ? 1 : 0;
      apart = false;
    }
    return first;
  }

  public static int filled(List<String> row) {
    return (int) row.stream().filter(cell -> !Texts.strip(cell).isEmpty()).count();
  }

  /** Whether a cell holds a number or a date. */
  public static boolean isValue(String cell) {
    String text = Texts.strip(cell);
    return NumberText.markOf(text) != NumberText.Mark.NOT_A_NUMBER
        || DateText.orderOf(text) != DateText.Order.NOT_A_DATE;
  }

  /** Years are common as names of columns; other numbers and dates are not. */
  private static boolean looksLikeNames(List<String> row) {
    return row.stream()
            .noneMatch(
                cell -> cell.endsWith(":") || (isValue(cell) && !cell.matches("(19|20)\\d\\d")))
        && !isValue(row.get(0));
  }

  private static boolean hasInnerGap(List<String> row) {
    return filled(row.subList(0, filled(row))) < filled(row);
  }
}
