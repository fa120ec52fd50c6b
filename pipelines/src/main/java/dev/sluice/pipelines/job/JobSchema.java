package dev.sluice.pipelines.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.flow.step.Host;
import dev.sluice.io.file.Formats;
import dev.sluice.model.Location;
import dev.sluice.model.job.Probe;
import dev.sluice.model.value.Json;
import dev.sluice.pipelines.jobtest.JobTest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The JSON Schema of job files. It is found by parsing trial jobs with a {@link Probe} in each
 * place, so a new step or option needs no word here, unless it is required and picky.
 */
public final class JobSchema {
  private static final Nodes NODES = new Nodes(new Location("trial.yaml", 1));
  private static final String FILE = "x.csv";
  private static final Map<String, String> READ = Map.of(Steps.READ, FILE);

  /** Values that get a trial past a required option, where a file's name would not. */
  private static final Map<String, Object> SAMPLES =
      Map.of(
          "read.http",
          "http://localhost/",
          "http.url",
          "http://localhost/",
          "dates.from",
          "2000-01-01",
          "dates.to",
          "2000-01-01",
          "read.widths",
          Map.of("x", 1),
          "write.widths",
          Map.of("x", 1),
          "read.columns",
          Map.of("x", "int"),
          "branches",
          List.of(Map.of()),
          "steps",
          List.of(READ),
          "include",
          "no://file");

  private final Host host;

  /** A place in a job: its key, and how to make a whole job that has a value there. */
  private record Slot(String key, UnaryOperator<Object> job) {}

  /** What the parser asked of a map that had these options. */
  private record Reading(Map<String, Object> given, Probe probe) {}

  private JobSchema(Host host) {
    this.host = host;
  }

  public static ObjectNode generate(Host host) {
    return new JobSchema(host).generate();
  }

  private ObjectNode generate() {
    ObjectNode schema =
        Json.NODES
            .objectNode()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "Sluice job");
    schema.putArray("allOf").add(Shapes.reference("job"));
    ObjectNode definitions = schema.putObject("definitions");
    definitions.set("job", options(new Slot("job", job -> job), Map.of()));
    definitions.set("step", step());
    definitions.set(
        "source",
        variants(
            new Slot(Steps.READ, read -> Map.of("steps", List.of(Map.of(Steps.READ, read)))),
            Steps.SOURCES));
    definitions.set("target", variants(stepSlot("write"), Steps.TARGETS));
    return schema;
  }

  private static Slot stepSlot(String kind) {
    return new Slot(kind, body -> Map.of("steps", List.of(READ, Map.of(kind, body))));
  }

  private ObjectNode step() {
    ObjectNode step = Shapes.closedMap();
    ObjectNode properties = step.putObject("properties");
    properties.set("name", Shapes.text());
    properties.set(Steps.READ, Shapes.reference("source"));
    Steps.KINDS.forEach(kind -> properties.set(kind.name(), value(stepSlot(kind.name()))));
    ArrayNode kinds = step.putArray("oneOf");
    properties
        .propertyStream()
        .skip(1)
        .forEach(kind -> kinds.addObject().putArray("required").add(kind.getKey()));
    return step;
  }

  private ObjectNode variants(Slot slot, List<String> keys) {
    return Shapes.anyOf(
        Stream.concat(
                Stream.of(Shapes.text()),
                keys.stream()
                    .map(
                        key ->
                            key.equals("file")
                                ? anyFormat(slot)
                                : options(slot, Map.of(key, sample(slot, key)))))
            .toList());
  }

  /** The options of all formats together, as a variable may hide the extension. */
  private ObjectNode anyFormat(Slot slot) {
    ObjectNode all = Shapes.closedMap();
    all.putArray("required").add("file");
    ObjectNode properties = all.putObject("properties");
    Formats.names()
        .forEach(
            format ->
                options(slot, Map.of("file", FILE, "format", format))
                    .path("properties")
                    .forEachEntry(properties::putIfAbsent));
    properties.set("format", Shapes.choice(Formats.names()));
    return all;
  }

  private ObjectNode value(Slot slot) {
    // These hold steps or jobs in their turn.
    if (slot.key().equals("steps") || slot.key().equals("jobs")) {
      return Shapes.oneOrMore(Shapes.reference(slot.key().equals("steps") ? "step" : "job"));
    }
    Probe probe = new Probe();
    parse(slot, probe);
    ObjectNode one =
        switch (probe.use()) {
          case ANY -> Json.NODES.objectNode();
          case TEXT -> Shapes.text();
          case FLAG -> Shapes.flag();
          case NUMBER -> Shapes.number(Integer.parseInt(probe.details().get(0)));
          case CHOICE -> Shapes.choice(probe.details());
          case MAP -> Shapes.openMap();
          case OPTIONS ->
              probe.details().isEmpty()
                  ? options(slot, Map.of())
                  : withShorthand(slot, probe.details().get(0));
        };
    return probe.isListed() && !one.isEmpty() ? Shapes.oneOrMore(one) : one;
  }

  private ObjectNode withShorthand(Slot slot, String key) {
    if (key.equals("file")) {
      return Shapes.reference(slot.key().equals("write") ? "target" : "source");
    }
    ObjectNode map = options(slot, Map.of());
    ObjectNode single = map.withObjectProperty("properties").withObjectProperty(key).deepCopy();
    ObjectNode notMap = Json.NODES.objectNode();
    notMap.putObject("not").put("type", "object");
    notMap.putArray("allOf").add(single);
    return Shapes.anyOf(List.of(map, notMap));
  }

  private ObjectNode options(Slot slot, Map<String, Object> start) {
    Reading plain = read(slot, start);
    List<Reading> readings = new ArrayList<>(List.of(plain));
    // One option can bring others with it, or take the place of a required one.
    plain.probe().keys().stream()
        .filter(key -> !plain.given().containsKey(key))
        .forEach(key -> readings.add(read(slot, with(start, key, sample(slot, key)))));
    ObjectNode map = Shapes.closedMap();
    ObjectNode properties = map.putObject("properties");
    Set<String> required = new LinkedHashSet<>(plain.probe().required());
    for (Reading reading : readings) {
      required.retainAll(reading.probe().required());
      for (String key : reading.probe().keys()) {
        if (!properties.has(key)) {
          properties.set(
              key,
              value(new Slot(key, value -> slot.job().apply(with(reading.given(), key, value)))));
        }
      }
    }
    if (!required.isEmpty()) {
      required.forEach(map.putArray("required")::add);
    }
    return map;
  }

  /** A missing option ends the reading, so each trial gets one further. */
  private Reading read(Slot slot, Map<String, Object> start) {
    Map<String, Object> given = new LinkedHashMap<>(start);
    Probe probe = new Probe();
    do {
      probe.required().forEach(key -> given.putIfAbsent(key, sample(slot, key)));
      parse(slot, with(given, Probe.KEY, probe));
    } while (!given.keySet().containsAll(probe.required()));
    return new Reading(given, probe);
  }

  private static Object sample(Slot slot, String key) {
    return SAMPLES.getOrDefault(slot.key() + "." + key, SAMPLES.getOrDefault(key, FILE));
  }

  private static Map<String, Object> with(Map<String, Object> map, String key, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(map);
    more.put(key, value);
    return more;
  }

  private void parse(Slot slot, Object value) {
    try {
      for (Task task :
          JobParser.parse("trial.yaml", NODES.of(slot.job().apply(value)), Map.of(), host)
              .tasks()) {
        if (task instanceof Task.Job job) {
          JobTest.of(job);
        }
      }
    } catch (ClassCastException e) {
      // The probe was taken for a user's own object, which may be anything.
    }
  }
}
