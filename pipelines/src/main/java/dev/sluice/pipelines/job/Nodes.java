package dev.sluice.pipelines.job;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.sluice.model.Location;
import dev.sluice.model.job.Node;
import java.nio.file.Path;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a job's nodes from Java's maps, lists and text, for front ends that have no text of their
 * own.
 */
public record Nodes(Location location) {
  /** A map of the given keys and values, without those whose value is null or an empty list. */
  public Node.Mapping map(@Nullable Object... keysAndValues) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Object value = keysAndValues[i + 1];
      if (value != null && !value.equals(List.of())) {
        entries.put(requireNonNull(keysAndValues[i]), value);
      }
    }
    return (Node.Mapping) of(entries);
  }

  /** Anything that is not a map, a list or a plain value is put in as it is. */
  public Node of(Object value) {
    if (value instanceof Node node) {
      return node;
    }
    if (value instanceof Map<?, ?> map) {
      return new Node.Mapping(
          map.entrySet().stream()
              .map(entry -> new Node.Entry(text(entry.getKey()), of(entry.getValue())))
              .toList(),
          location);
    }
    if (value instanceof List<?> list) {
      return new Node.Sequence(list.stream().map(this::of).toList(), location);
    }
    boolean plain =
        value instanceof CharSequence
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof Character
            || value instanceof Path
            || value instanceof TemporalAccessor
            || value instanceof Enum<?>;
    return plain ? text(value) : new Node.Embedded(value, location);
  }

  /** A map, in order, of keys and values that take turns. */
  public static Map<String, String> pairs(String... keysAndValues) {
    if (keysAndValues.length % 2 != 0) {
      throw new IllegalArgumentException(
          "'"
              + keysAndValues[keysAndValues.length - 1]
              + "' needs a partner: these arguments come in pairs");
    }
    ImmutableMap.Builder<String, String> pairs = ImmutableMap.builder();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      pairs.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return pairs.buildOrThrow();
  }

  /** The entries of one map, then those of another. */
  public Node.Mapping joined(Node.Mapping first, Map<String, ?> more) {
    return new Node.Mapping(
        Stream.concat(
                first.entries().stream().filter(entry -> !more.containsKey(entry.key().text())),
                ((Node.Mapping) of(more)).entries().stream())
            .toList(),
        location);
  }

  private Node.Scalar text(Object value) {
    return new Node.Scalar(value.toString(), Node.Scalar.LITERAL, location);
  }
}
