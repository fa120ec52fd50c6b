package dev.sluice.pipelines.schema.document;

import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** A schema as the source of an entity-relationship diagram. */
public final class Diagrams {
  private static final Set<String> MERMAID_WORDS = Set.of("pk", "fk", "uk");

  private static final Pattern MERMAID_MARKUP = Pattern.compile("[\"%\\\\#<>&`~]");

  private Diagrams() {}

  public static String mermaid(DatabaseSchema schema) {
    StringBuilder diagram = new StringBuilder("erDiagram\n");
    for (Table table : schema.tables()) {
      diagram.append("  ").append(mermaidText(table.name())).append(" {\n");
      for (TableColumn column : table.columns()) {
        // An attribute cannot be quoted, so an odd name is given in its comment.
        String word =
            column.name().replaceAll("\\W", "_").replaceFirst("^(?=\\d)", "_")
                + (MERMAID_WORDS.contains(column.name().toLowerCase(Locale.ROOT)) ? "_" : "");
        String keys = String.join(", ", keys(table, column, "PK", "FK", "UK"));
        diagram
            .append("    ")
            .append(column.type().label())
            .append(' ')
            .append(word)
            .append(keys.isEmpty() ? "" : " " + keys)
            .append(word.equals(column.name()) ? "" : " " + mermaidText(column.name()))
            .append('\n');
      }
      diagram.append("  }\n");
    }
    for (Table table : schema.tables()) {
      for (ForeignKey key : table.foreignKeys()) {
        boolean optional = table.columnsOf(key.columns()).stream().anyMatch(TableColumn::nullable);
        boolean single = table.uniqueKeys().stream().anyMatch(key.columns()::containsAll);
        diagram
            .append("  ")
            .append(mermaidText(key.foreignTable()))
            .append(optional ? " |o" : " ||")
            .append(single ? "--o| " : "--o{ ")
            .append(mermaidText(table.name()))
            .append(" : ")
            .append(mermaidText(String.join(", ", key.columns())))
            .append('\n');
      }
    }
    return diagram.toString();
  }

  private static String mermaidText(String text) {
    return '"'
        + MERMAID_MARKUP
            .matcher(Documents.oneLine(text))
            .replaceAll(found -> "#" + (int) found.group().charAt(0) + ";")
        + '"';
  }

  public static String d2(DatabaseSchema schema) {
    StringBuilder diagram = new StringBuilder();
    for (Table table : schema.tables()) {
      diagram.append(d2Text(table.name())).append(": {\n  shape: sql_table\n");
      for (TableColumn column : table.columns()) {
        List<String> keys = keys(table, column, "primary_key", "foreign_key", "unique");
        diagram
            .append("  ")
            .append(d2Text(column.name()))
            .append(": ")
            .append(d2Text(column.typeLabel()))
            .append(
                keys.isEmpty()
                    ? ""
                    : " {constraint: "
                        + (keys.size() == 1 ? keys.get(0) : "[" + String.join("; ", keys) + "]")
                        + "}")
            .append('\n');
      }
      diagram.append("}\n\n");
    }
    for (Table table : schema.tables()) {
      for (ForeignKey key : table.foreignKeys()) {
        for (int i = 0; i < key.columns().size(); i++) {
          diagram
              .append(d2Text(table.name()))
              .append('.')
              .append(d2Text(key.columns().get(i)))
              .append(" -> ")
              .append(d2Text(key.foreignTable()))
              .append('.')
              .append(d2Text(key.foreignColumns().get(i)))
              .append('\n');
        }
      }
    }
    return diagram.toString();
  }

  /** Always quoted, as a column may well be called shape, label or width. */
  private static String d2Text(String text) {
    return '"' + Documents.oneLine(text).replaceAll("[\"\\\\$]", "\\\\$0") + '"';
  }

  private static List<String> keys(
      Table table, TableColumn column, String primary, String foreign, String unique) {
    List<String> keys = new ArrayList<>();
    if (table.primaryKey().contains(column.name())) {
      keys.add(primary);
    }
    if (table.foreignKeys().stream().anyMatch(key -> key.columns().contains(column.name()))) {
      keys.add(foreign);
    }
    if (table.indexes().stream()
        .anyMatch(index -> index.isUnique() && index.columns().equals(List.of(column.name())))) {
      keys.add(unique);
    }
    return keys;
  }
}
