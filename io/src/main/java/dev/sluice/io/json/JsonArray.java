package dev.sluice.io.json;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sluice.flow.Parallel;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.flow.step.RunSettings;
import dev.sluice.io.file.EmptyFile;
import dev.sluice.io.file.FileFormat;
import dev.sluice.io.file.FormatReader;
import dev.sluice.io.file.OpenFile;
import dev.sluice.io.file.Part;
import dev.sluice.io.file.RecordCopier;
import dev.sluice.io.file.RecordCursor;
import dev.sluice.io.text.TextCopier;
import dev.sluice.io.text.TextFile;
import dev.sluice.model.BadRow;
import dev.sluice.model.Column;
import dev.sluice.model.Mistake;
import dev.sluice.model.Names;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import dev.sluice.model.value.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An array of JSON objects, which is the whole file or stands at a path of keys. */
public final class JsonArray {
  public static final FileFormat FORMAT =
      new FileFormat("json", List.of("json"), JsonArray::reader, options -> new JsonWriter(true));

  private static final int KEYS_TO_SUGGEST = 100;

  private JsonArray() {}

  private static FormatReader reader(Options options) {
    Optional<Charset> encoding = TextFile.encoding(options);
    String records = options.read("records", Setting::text).orElse("");
    return source -> {
      TextFile file = TextFile.of(source, encoding);
      ArrayRange all;
      try (JsonScanner scanner = new JsonScanner(file, 0, 1)) {
        if (scanner.peek() == JsonScanner.END) {
          return new EmptyFile();
        }
        int enclosing = descend(scanner, records);
        if (!scanner.take('[')) {
          throw notAnArray(scanner, records);
        }
        all = new ArrayRange(file, enclosing, scanner.offset(), scanner.line(), Long.MAX_VALUE);
      }
      KeySurvey keys = new KeySurvey();
      Parallel.map(
              source.glance() ? List.of(all) : all.split(RunSettings.DEFAULT_SPLIT_BYTES),
              Runtime.getRuntime().availableProcessors(),
              JsonArray::survey)
          .forEach(keys::add);
      return new Records(all, keys.reader(), records);
    };
  }

  /** Moves to the value at a path such as data.items, and tells how many objects it went into. */
  private static int descend(JsonScanner scanner, String path) throws IOException {
    int depth = 0;
    for (String rest = path; !rest.isEmpty(); depth++) {
      if (!scanner.take('{')) {
        throw new Mistake(
            "records is '" + path + "', but there is no object to hold '" + rest + "'");
      }
      List<String> passed = new ArrayList<>();
      String key = nextKey(scanner, true);
      for (;
          key != null
              && !rest.equals(key)
              && !(rest.startsWith(key + ".") && scanner.peek() == '{');
          key = nextKey(scanner, false)) {
        if (passed.size() < KEYS_TO_SUGGEST) {
          passed.add(key);
        }
        scanner.scanValue();
      }
      if (key == null) {
        throw new Mistake(
            "records names the key '"
                + rest
                + "', which is not there"
                + Names.suggestion(rest, passed));
      }
      rest = rest.substring(Math.min(rest.length(), key.length() + 1));
    }
    return depth;
  }

  private static @Nullable String nextKey(JsonScanner scanner, boolean first) throws IOException {
    if (scanner.take('}')) {
      return null;
    }
    if (!first) {
      scanner.expect(',');
    }
    if (scanner.peek() != '"') {
      throw scanner.unexpected("a key");
    }
    scanner.scanValue();
    try {
      String key = Json.parse(scanner.text()).asText();
      scanner.expect(':');
      return key;
    } catch (BadRow reason) {
      throw new Mistake("line " + scanner.line() + ": " + reason.getMessage());
    }
  }

  private static Mistake notAnArray(JsonScanner scanner, String records) throws IOException {
    if (!scanner.take('{')) {
      return new Mistake((records.isEmpty() ? "it" : "'" + records + "'") + " is not a JSON array");
    }
    for (String key = nextKey(scanner, true); key != null; key = nextKey(scanner, false)) {
      if (scanner.peek() == '[') {
        return new Mistake(
            "it holds an object, not an array; name the array in the read, as in records: "
                + (records.isEmpty() ? "" : records + ".")
                + key
                + ", or for an object on each line set format: jsonl");
      }
      scanner.scanValue();
    }
    return new Mistake(
        "it holds an object, not an array; name the array with records in the read, or for an"
            + " object on each line set format: jsonl");
  }

  private static KeySurvey survey(ArrayRange range) throws IOException {
    KeySurvey keys = new KeySurvey();
    long most = range.file().source().glance() ? RunSettings.GLANCE_ROWS : Long.MAX_VALUE;
    try (ArrayRange.Elements elements = range.elements()) {
      for (long count = 0; count < most && elements.next(); count++) {
        keys.look(elements.line, elements.scanner::text);
      }
    }
    return keys;
  }

  private record Records(ArrayRange range, ObjectReader objects, String path)
      implements OpenFile, Part {
    @Override
    public List<Column> columns() {
      return objects.columns();
    }

    @Override
    public Part whole() {
      return this;
    }

    @Override
    public List<Part> parts(long splitBytes) throws IOException {
      return range.split(splitBytes).stream()
          .<Part>map(part -> new Records(part, objects, path))
          .toList();
    }

    @Override
    public Map<String, String> detected() {
      return Map.of("encoding", range.file().encoding());
    }

    @Override
    public long firstRecord() {
      return range.from();
    }

    @Override
    public RecordCursor open() throws IOException {
      return new Cursor(range.elements(), objects);
    }

    @Override
    public RecordCopier copier(OutputStream out, WorkFolder work) throws IOException {
      List<String> keys = path.isEmpty() ? List.of() : Splitter.on('.').splitToList(path);
      String start =
          keys.stream().map(key -> "{" + Json.print(Json.node(key)) + ":").collect(joining());
      return TextCopier.enclosed(
          range.file(), out, start + "[\n", ",\n", "\n]" + "}".repeat(keys.size()) + "\n");
    }
  }

  private record Cursor(ArrayRange.Elements elements, ObjectReader objects)
      implements RecordCursor {
    @Override
    public boolean next() throws IOException {
      return elements.next();
    }

    @Override
    public long line() {
      return elements.line;
    }

    @Override
    public long record() {
      return elements.offset;
    }

    @Override
    public int size() {
      return elements.scanner.size();
    }

    @Override
    public @Nullable Object[] values() throws IOException {
      return objects.parse(elements.scanner.text());
    }

    @Override
    public String raw() {
      return elements.scanner.raw();
    }

    @Override
    public void copyTo(OutputStream out) throws IOException {
      elements.scanner.copyTo(elements.offset, out);
    }

    @Override
    public void close() throws IOException {
      elements.close();
    }
  }
}
