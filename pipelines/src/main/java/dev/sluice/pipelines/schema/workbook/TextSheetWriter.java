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
record TextSheetWriter(String name, boolean yaml) implements FormatWriter {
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
    return (row, chunk) -> {
      for (int i = 0; i < keys.size(); i++) {
        chunk.writeUtf8(yaml ? (i == 0 ? "\n  - " : "\n    ") : i == 0 ? ",\n    {" : ", ");
        chunk.writeUtf8(keys.get(i));
        chunk.writeUtf8(spelled(row.get(i)));
      }
      chunk.writeUtf8(yaml ? "" : "}");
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
    return yaml
        ? UNPRINTABLE
            .matcher(json)
            .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)))
        : json;
  }

  @Override
  public void assemble(List<Content> contents, OutputStream out) throws IOException {
    String before = yaml ? "" : "{\n  ";
    for (Content content : contents) {
      String opening = !yaml ? ": [" : content.rows() == 0 ? ": []" : ":";
      out.write(
          (before + spelled(content.writer().sheet().orElseThrow()) + opening).getBytes(UTF_8));
      AtomicInteger firstComma = new AtomicInteger(yaml ? 0 : 1);
      content.forEachChunk(
          chunk -> {
            int from = chunk.keyLength() + firstComma.getAndSet(0);
            out.write(chunk.bytes(), from, chunk.bytes().length - from);
          });
      out.write((yaml ? "\n" : content.rows() == 0 ? "]" : "\n  ]").getBytes(UTF_8));
      before = yaml ? "" : ",\n  ";
    }
    out.write((yaml ? "" : "\n}\n").getBytes(UTF_8));
  }
}
