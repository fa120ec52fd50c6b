package dev.sluice.pipelines.schema.document;

import static java.util.stream.Collectors.joining;

import dev.sluice.model.Type;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import dev.sluice.model.value.Texts;
import dev.sluice.pipelines.report.TextTable;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A schema for people to read: as Markdown tables, or as plain text. */
public final class Documents {
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]<>|&#~$]|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])");

  private Documents() {}

  public static String markdown(DatabaseSchema schema) {
    StringBuilder page =
        new StringBuilder(
            "# " + escaped(schema.name().isEmpty() ? "Schema" : schema.name()) + "\n");
    for (Table table : schema.tables()) {
      page.append("\n## ").append(escaped(table.name())).append('\n');
      for (List<List<String>> grid : grids(table)) {
        page.append('\n')
            .append(markdownRow(grid.get(0)))
            .append("|---".repeat(grid.get(0).size()))
            .append("|\n");
        grid.stream().skip(1).map(Documents::markdownRow).forEach(page::append);
      }
    }
    return page.toString();
  }

  private static String markdownRow(List<String> cells) {
    return cells.stream().map(Documents::escaped).collect(joining(" | ", "| ", " |\n"));
  }

  private static String escaped(String text) {
    return MARKUP.matcher(oneLine(text)).replaceAll("\\\\$0");
  }

  static String oneLine(String text) {
    return Texts.printable(text, Integer.MAX_VALUE);
  }

  public static String text(DatabaseSchema schema) {
    StringJoiner page = new StringJoiner("\n");
    if (!schema.name().isEmpty()) {
      page.add(oneLine(schema.name()) + "\n");
    }
    for (Table table : schema.tables()) {
      page.add(
          oneLine(table.name())
              + "\n"
              + grids(table).stream()
                  .map(grid -> TextTable.of(grid, Integer.MAX_VALUE).indent(2))
                  .collect(joining("\n")));
    }
    return page.toString();
  }

  /** The columns, the indexes and the foreign keys, each with a header, as far as there are any. */
  private static List<List<List<String>>> grids(Table table) {
    return Stream.of(
            grid(
                List.of("column", "type", "null", "default", "key"),
                table.columns().stream().map(column -> cells(column, table))),
            grid(
                List.of("index", "columns", "type"),
                table.indexes().stream().map(Documents::cells)),
            grid(
                List.of("foreign key", "columns", "refers to", "on delete", "on update"),
                table.foreignKeys().stream().map(Documents::cells)))
        .filter(grid -> grid.size() > 1)
        .toList();
  }

  private static List<String> cells(TableColumn column, Table table) {
    return List.of(
        column.name(),
        column.typeLabel(),
        column.nullable() ? "yes" : "no",
        defaultOf(column),
        table.primaryKey().contains(column.name()) ? "primary" : "");
  }

  private static List<String> cells(Index index) {
    return List.of(
        index.name(),
        String.join(", ", index.columns()),
        index.kind().label() + (index.clustered() ? ", clustered" : ""));
  }

  private static List<String> cells(ForeignKey key) {
    return List.of(
        key.name(),
        String.join(", ", key.columns()),
        key.foreignTable() + " (" + String.join(", ", key.foreignColumns()) + ")",
        key.onDelete().label(),
        key.onUpdate().label());
  }

  private static String defaultOf(TableColumn column) {
    return column.identity()
        ? "identity"
        : column
            .defaultValue()
            .map(value -> column.type().kind() == Type.Kind.TEXT ? "'" + value + "'" : value)
            .orElse("");
  }

  private static List<List<String>> grid(List<String> header, Stream<List<String>> rows) {
    return Stream.concat(Stream.of(header), rows).toList();
  }
}
