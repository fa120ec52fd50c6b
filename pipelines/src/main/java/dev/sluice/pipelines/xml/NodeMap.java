package dev.sluice.pipelines.xml;

import dev.sluice.model.Location;
import dev.sluice.model.job.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A map of a job's tree while it is being put together. */
final class NodeMap {
  private final Location location;
  private final Map<String, Node.Entry> entries = new LinkedHashMap<>();

  NodeMap(Location location) {
    this.location = location;
  }

  /** Text that stays text, also if it is empty or spells null. */
  static Node.Scalar text(String text, Location location) {
    Node.Scalar plain = new Node.Scalar(text, '\0', location);
    return plain.isNull() ? new Node.Scalar(text, '"', location) : plain;
  }

  static Node texts(List<String> texts, Location location) {
    return new Node.Sequence(
        texts.stream().<Node>map(text -> text(text, location)).toList(), location);
  }

  NodeMap with(String key, Node value) {
    entries.put(key, new Node.Entry(text(key, value.location()), value));
    return this;
  }

  NodeMap with(String key, String value) {
    return with(key, text(value, location));
  }

  NodeMap with(String key, List<Node> items) {
    return with(key, new Node.Sequence(items, location));
  }

  NodeMap with(String key, Optional<? extends Node> value) {
    return value.map(node -> with(key, node)).orElse(this);
  }

  /** Leaves an empty map out. */
  NodeMap with(String key, NodeMap map) {
    return map.isEmpty() ? this : with(key, map.node());
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  Node node() {
    return new Node.Mapping(List.copyOf(entries.values()), location);
  }

  /** A step of a kind, with this as its options. */
  Node under(String kind) {
    return new NodeMap(location).with(kind, node()).node();
  }
}
