package dev.sluice.pipelines.xml;

import dev.sluice.model.Names;
import dev.sluice.model.job.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The steps of one job so far, and the lengths of its strings, which only the tables need. */
final class Draft {
  private final List<Node> steps = new ArrayList<>();
  private final Map<String, Integer> lengths = new LinkedHashMap<>();

  void add(Node step) {
    steps.add(step);
  }

  List<Node> steps() {
    return steps;
  }

  /** Notes that a column gets new values, of any length. */
  void declare(String column) {
    declare(column, 0);
  }

  /** The same, of at most a length unless that is 0. */
  void declare(String column, int length) {
    List<String> known = List.copyOf(lengths.keySet());
    int same = Names.find(column, known);
    lengths.put(same < 0 ? column : known.get(same), length);
  }

  void declare(DeclaredColumn column) {
    declare(column.alias(), column.length());
  }

  /** For when a user's class may have changed any column. */
  void forgetLengths() {
    lengths.clear();
  }

  NodeMap lengths(NodeMap map) {
    lengths.forEach(
        (column, length) -> {
          if (length > 0) {
            map.with(column, length.toString());
          }
        });
    return map;
  }
}
