package dev.sluice.io.xml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.flow.step.RunSettings;
import dev.sluice.io.file.EmptyFile;
import dev.sluice.io.file.FileFormat;
import dev.sluice.io.file.FormatReader;
import dev.sluice.io.file.Headers;
import dev.sluice.io.file.OpenFile;
import dev.sluice.io.file.Part;
import dev.sluice.io.file.RecordCopier;
import dev.sluice.io.file.RecordCursor;
import dev.sluice.io.file.SourceFile;
import dev.sluice.model.BadRow;
import dev.sluice.model.Column;
import dev.sluice.model.Mistake;
import dev.sluice.model.Names;
import dev.sluice.model.Type;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** XML with an element for each row, whose attributes and children are the columns. */
public final class Xml {
  public static final FileFormat FORMAT =
      new FileFormat(
          "xml",
          List.of("xml"),
          Xml::reader,
          options ->
              new XmlWriter(options.read("root", Setting::text).orElse("rows"), row(options)));

  private Xml() {}

  private static String row(Options options) {
    return options.read("row", Setting::text).orElse("row");
  }

  private static FormatReader reader(Options options) {
    // Elements are matched without their prefix.
    String row = row(options).replaceFirst("^\\w+:", "");
    Set<String> nulls = Set.copyOf(options.texts("nulls"));
    return file -> {
      try (InputStream in = file.open(0)) {
        if (in.read() < 0) {
          return new EmptyFile();
        }
      }
      try (XmlRows rows = new XmlRows(file, row)) {
        return survey(rows, file, row, nulls);
      }
    };
  }

  private static Records survey(XmlRows rows, SourceFile file, String row, Set<String> nulls)
      throws IOException {
    Map<String, Type> types = new LinkedHashMap<>();
    Set<String> lists = new HashSet<>();
    Optional<BadRow> flaw = Optional.empty();
    while ((!file.glance() || rows.count() < RunSettings.GLANCE_ROWS) && rows.next()) {
      if (rows.flaw().isPresent()) {
        flaw = rows.flaw();
        continue;
      }
      for (Map.Entry<String, JsonNode> field : rows.fields().properties()) {
        types.merge(
            field.getKey(),
            field.getValue().isContainerNode()
                ? Type.JSON
                : field.getValue().isNull() ? Type.NULL : Type.TEXT,
            Type::unite);
        if (field.getValue().isArray()) {
          lists.add(field.getKey());
        }
      }
      Headers.checkWidth(types.size());
    }
    if (rows.count() == 0 && !rows.others().isEmpty()) {
      throw new Mistake(
          "it has no element '"
              + row
              + "', so set row in the read"
              + Names.suggestion(row, rows.others()));
    }
    if (types.isEmpty() && flaw.isPresent()) {
      throw new Mistake("it holds no row that can be read: " + flaw.get().getMessage());
    }
    lists.forEach(name -> types.put(name, Type.JSON));
    return new Records(
        file,
        row,
        types.entrySet().stream()
            .map(entry -> new Column(entry.getKey(), entry.getValue()))
            .toList(),
        lists,
        nulls);
  }

  /** The rows of a file. A column in {@code lists} repeats in some row, and is a list in all. */
  private record Records(
      SourceFile file, String row, List<Column> columns, Set<String> lists, Set<String> nulls)
      implements OpenFile, Part {
    @Override
    public Part whole() {
      return this;
    }

    @Override
    public RecordCursor open() throws IOException {
      return new Cursor(this, new XmlRows(file, row));
    }

    @Override
    public RecordCopier copier(OutputStream out, WorkFolder work) throws IOException {
      return XmlCopier.start(row, out);
    }

    @Nullable Object value(String column, @Nullable JsonNode node) {
      Object value = Json.plain(node);
      if (value instanceof String text && nulls.contains(text)) {
        return null;
      }
      return value != null && !(value instanceof ArrayNode) && lists.contains(column)
          ? Json.NODES.arrayNode().add(node)
          : value;
    }
  }

  private record Cursor(Records records, XmlRows rows) implements RecordCursor {
    @Override
    public boolean next() throws IOException {
      return rows.next();
    }

    @Override
    public long line() {
      return rows.line();
    }

    @Override
    public long record() {
      return rows.count();
    }

    @Override
    public int size() {
      return rows.size();
    }

    @Override
    public @Nullable Object[] values() {
      rows.flaw()
          .ifPresent(
              flaw -> {
                throw flaw;
              });
      @Nullable Object[] values = new Object[records.columns().size()];
      for (int i = 0; i < values.length; i++) {
        String name = records.columns().get(i).name();
        values[i] = records.value(name, rows.fields().get(name));
      }
      return values;
    }

    @Override
    public String raw() {
      return rows.flaw().isPresent() ? "..." : Json.print(rows.fields());
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
