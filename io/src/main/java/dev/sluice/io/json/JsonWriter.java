package dev.sluice.io.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.sluice.io.file.FormatWriter;
import dev.sluice.model.Schema;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes an object per row and line, on their own or as the elements of an array. */
record JsonWriter(boolean asArray) implements FormatWriter {
  @Override
  public Encoder encoder(Schema schema) {
    SerializedString[] keys =
        schema.names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
    return (row, chunk) -> {
      if (asArray) {
        chunk.writeUtf8(",\n");
      }
      try (JsonGenerator out = Json.FACTORY.createGenerator(chunk)) {
        out.writeStartObject();
        for (int i = 0; i < keys.length; i++) {
          out.writeFieldName(keys[i]);
          Json.write(row.get(i), out);
        }
        out.writeEndObject();
      }
      if (!asArray) {
        chunk.write('\n');
      }
    };
  }

  @Override
  public void assemble(List<Content> contents, OutputStream out) throws IOException {
    if (!asArray) {
      contents.get(0).copyTo(out);
      return;
    }
    out.write('[');
    AtomicInteger comma = new AtomicInteger(1);
    contents
        .get(0)
        .forEachChunk(
            chunk -> {
              int from = chunk.keyLength() + comma.getAndSet(0);
              out.write(chunk.bytes(), from, chunk.bytes().length - from);
            });
    out.write("\n]\n".getBytes(UTF_8));
  }
}
