package dev.sluice.pipelines.schema.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.io.file.FormatWriter;
import dev.sluice.model.Schema;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a sheet of a JSON or YAML workbook, an object for each row. JSON's values are YAML's too.
 */
record TextSheetWriter(String name, Syntax syntax) implements FormatWriter {
  enum Syntax {
    JSON,
    YAML
  }

  /** What JSON allows in a string and YAML does not, or takes for a line break. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]");

  @Override
  public Optional<String> sheet() {
    return Optional.of(name);
  }

  @Override
  public Encoder encoder(Schema schema) {
    List<String> keys = schema.names().stream().map(key -> spelled(key) + ": ").toList();
    boolean yaml = syntax == Syntax.YAML;
    String rowStart = yaml ? "\n  - " : ",\n    {";
    String between = yaml ? "\n    " : ", ";
    String rowEnd = yaml ? "" : "}";
    return (row, chunk) -> {
      for (int i = 0; i < keys.size(); i++) {
        chunk.writeUtf8(i == 0 ? rowStart : between);
        chunk.writeUtf8(keys.get(i));
        chunk.writeUtf8(spelled(row.get(i)));
      }
      chunk.writeUtf8(rowEnd);
    };
  }

  /** Text in a json column is read as JSON text, so a lone JSON value is written as that. */
  private String spelled(@Nullable Object value) {
    String json =
        Json.print(
            Json.node(
                value instanceof JsonNode node && !node.isContainerNode()
                    ? Json.print(node)
                    : value));
    return syntax == Syntax.YAML
        ? UNPRINTABLE
            .matcher(json)
            .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)))
        : json;
  }

  @Override
  public void assemble(List<Content> contents, OutputStream out) throws IOException {
    if (syntax == Syntax.YAML) {
      assembleYaml(contents, out);
    } else {
      assembleJson(contents, out);
    }
  }

  private void assembleYaml(List<Content> contents, OutputStream out) throws IOException {
    for (Content content : contents) {
      write(title(content) + (content.rows() == 0 ? " []" : ""), out);
      writeRows(content, 0, out);
      write("\n", out);
    }
  }

  private void assembleJson(List<Content> contents, OutputStream out) throws IOException {
    String before = "{\n  ";
    for (Content content : contents) {
      write(before + title(content) + " [", out);
      // Each row starts with a comma, which the first must not have.
      writeRows(content, 1, out);
      write(content.rows() == 0 ? "]" : "\n  ]", out);
      before = ",\n  ";
    }
    write("\n}\n", out);
  }

  private String title(Content content) {
    return spelled(content.writer().sheet().orElseThrow()) + ":";
  }

  private static void writeRows(Content content, int skippedBytes, OutputStream out)
      throws IOException {
    AtomicInteger skip = new AtomicInteger(skippedBytes);
    content.forEachChunk(
        chunk -> {
          int from = chunk.keyLength() + skip.getAndSet(0);
          out.write(chunk.bytes(), from, chunk.bytes().length - from);
        });
  }

  private static void write(String text, OutputStream out) throws IOException {
    out.write(text.getBytes(UTF_8));
  }
}
