package dev.sluice.pipelines.schema.sheet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.model.Type;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes a schema as the rows of its sheet. */
public final class SchemaRows {
  /** A row of the schema sheet. */
  public record Line(String type, String name, ObjectNode properties) {}

  private SchemaRows() {}

  public static List<Line> of(DatabaseSchema schema) {
    List<Line> lines = new ArrayList<>();
    ObjectNode metadata = Json.NODES.objectNode();
    if (!schema.name().isEmpty()) {
      metadata.put("name", schema.name());
    }
    lines.add(
        line(
            "metadata",
            "schema",
            metadata.put("tables_count", schema.tables().size()),
            schema.properties()));
    for (Table table : schema.tables()) {
      String prefix = table.name() + ".";
      lines.add(
          line(
              "table", table.name(), names("primary_key", table.primaryKey()), table.properties()));
      for (TableColumn column : table.columns()) {
        lines.add(line("column", prefix + column.name(), describe(column), column.properties()));
      }
      for (Index index : table.indexes()) {
        lines.add(
            line(
                "index",
                prefix + index.name(),
                names("columns", index.columns())
                    .put("type", index.kind().label())
                    .put("clustered", index.clustered()),
                index.properties()));
      }
      for (ForeignKey key : table.foreignKeys()) {
        ObjectNode properties =
            names("local_columns", key.columns()).put("foreign_table", key.foreignTable());
        properties.setAll(names("foreign_columns", key.foreignColumns()));
        lines.add(
            line(
                "foreign_key",
                prefix + key.name(),
                properties
                    .put("on_delete", key.onDelete().label())
                    .put("on_update", key.onUpdate().label()),
                key.properties()));
      }
    }
    return lines;
  }

  private static ObjectNode describe(TableColumn column) {
    ObjectNode properties =
        Json.NODES
            .objectNode()
            .put("type", column.type().label())
            .put("nullable", column.nullable());
    if (column.size() > 0 && column.type() == ColumnType.DECIMAL) {
      properties.put("precision", column.size()).put("scale", column.scale());
    } else if (column.size() > 0) {
      properties.put("length", column.size());
    }
    boolean bare = column.valueType().isNumber() || column.type() == ColumnType.BOOLEAN;
    column
        .defaultValue()
        .ifPresent(
            text ->
                properties.set(
                    "default",
                    Json.node(
                        bare
                            ? Conversions.PLAIN.exact(text, Type.of(column.type().kind()))
                            : text)));
    return column.identity() ? properties.put("autoincrement", true) : properties;
  }

  private static ObjectNode names(String key, List<String> names) {
    ObjectNode properties = Json.NODES.objectNode();
    names.forEach(properties.putArray(key)::add);
    return properties;
  }

  private static Line line(
      String type, String name, ObjectNode properties, Map<String, String> others) {
    others.forEach((key, json) -> properties.putIfAbsent(key, Json.parse(json)));
    return new Line(type, name, properties);
  }
}
