package dev.sluice.pipelines.xml;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.sluice.model.Location;
import dev.sluice.model.Mistake;
import dev.sluice.model.job.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A job's loaders, as writes and as views. */
final class Loaders {
  private final List<Node> writes = new ArrayList<>();
  private final List<Node> views = new ArrayList<>();

  List<Node> writes() {
    return writes;
  }

  /** The options of a {@code sql} entry for each. */
  List<Node> views() {
    return views;
  }

  void translate(Component loader, Draft job) {
    if (!loader.isBuiltIn()) {
      writes.add(loader.asJava("java").under("write"));
      return;
    }
    switch (loader.kind(List.of("Pdo", "PdoView", "Console"))) {
      case "Pdo" -> writes.add(table(loader, job).under("write"));
      case "PdoView" -> {
        loader.takes("dbname", "tablename", "sql");
        views.add(
            loader
                .map()
                .with("db", loader.require("dbname"))
                .with("view", loader.require("tablename"))
                .with("query", loader.require("sql"))
                .node());
      }
      default -> {
        loader.takes();
        writes.add(loader.map().with("file", "-").with("format", "tsv").under("write"));
      }
    }
  }

  private static NodeMap table(Component loader, Draft job) {
    loader.takes("dbname", "tablename", "indexes", "skipdrop");
    NodeMap write =
        loader
            .map()
            .with("db", loader.require("dbname"))
            .with("table", loader.require("tablename"));
    if (loader.flag("skipdrop")) {
      write.with("mode", "append");
    } else {
      write.with("mode", "replace").with("reshape", "true").with("allow_empty", "true");
    }
    loader
        .find("indexes")
        .ifPresent(
            indexes ->
                write.with(
                    "indexes",
                    loader.<NodeMap>filled(indexes, text -> indexes(text, indexes.location()))));
    return write.with("lengths", job.lengths(loader.map()));
  }

  private static NodeMap indexes(String text, Location location) {
    NodeMap indexes = new NodeMap(location);
    Set<String> names = new HashSet<>();
    for (String index :
        Splitter.on(CharMatcher.anyOf(";\n")).trimResults().omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.on(':').trimResults().splitToList(index);
      if (parts.size() != 2 || parts.contains("")) {
        throw new Mistake("'" + index + "' is not an index such as 'name: column, column'");
      }
      if (!names.add(parts.get(0))) {
        throw new Mistake("the index '" + parts.get(0) + "' is there twice");
      }
      indexes.with(
          parts.get(0),
          NodeMap.texts(
              Splitter.on(',')
                  .trimResults(CharMatcher.whitespace().or(CharMatcher.is('`')))
                  .omitEmptyStrings()
                  .splitToList(parts.get(1)),
              location));
    }
    return indexes;
  }
}
