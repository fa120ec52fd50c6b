package dev.sluice.pipelines.xml;

import dev.sluice.model.Mistake;
import dev.sluice.model.Type;
import dev.sluice.model.job.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** BiSight's extractors, as a read and the steps that shape its rows. */
final class Extractors {
  private Extractors() {}

  static void translate(Component extractor, Draft job) {
    if (!extractor.isBuiltIn()) {
      job.add(extractor.asJava("java").under("read"));
      return;
    }
    switch (extractor.kind(List.of("Pdo", "Csv", "Json", "Date"))) {
      case "Pdo" -> query(extractor, job);
      case "Csv" -> csv(extractor, job);
      case "Json" -> json(extractor, job);
      default -> dates(extractor, job);
    }
  }

  private static void query(Component extractor, Draft job) {
    extractor.takes("dbname", "sql");
    job.add(
        extractor
            .map()
            .with("db", extractor.require("dbname"))
            .with("query", extractor.require("sql"))
            .under("read"));
  }

  private static void csv(Component extractor, Draft job) {
    extractor.takes(
        "filename", "columns", "separator", "seperator", "enclosure", "escape", "skiprows");
    Node.Scalar notation = extractor.require("columns");
    List<DeclaredColumn> columns = extractor.filled(notation, DeclaredColumn::parseAll);
    NodeMap types = extractor.map();
    for (DeclaredColumn column : columns) {
      job.declare(column);
      if (!column.type().equals(Type.TEXT)) {
        types.with(column.alias(), column.type().toString());
      }
    }
    job.add(
        extractor
            .map()
            .with("file", extractor.require("filename"))
            .with("format", "csv")
            .with("delimiter", ",")
            .with(
                "delimiter",
                extractor.findAny("separator").or(() -> extractor.findAny("seperator")))
            .with("quote", extractor.findAny("enclosure"))
            .with("escape", extractor.findAny("escape"))
            .with("skip", extractor.find("skiprows"))
            .with("header", "false")
            .with("pad", "true")
            .with(
                "columns",
                NodeMap.texts(
                    columns.stream().map(DeclaredColumn::alias).toList(), notation.location()))
            .with("types", types)
            .under("read"));
  }

  private static void json(Component extractor, Draft job) {
    extractor.takes("basepath", "columns");
    Node.Scalar notation = extractor.require("columns");
    NodeMap types = extractor.map();
    NodeMap aliases = extractor.map();
    Set<String> keys = new HashSet<>();
    for (DeclaredColumn column : extractor.filled(notation, DeclaredColumn::parseAll)) {
      if (!keys.add(column.name())) {
        throw new Mistake(
            notation.location(),
            "the key '" + column.name() + "' is there twice; use a CopyTransformer");
      }
      job.declare(column);
      types.with(column.name(), column.type().toString());
      if (!column.alias().equals(column.name())) {
        aliases.with(column.name(), column.alias());
      }
    }
    job.add(
        extractor
            .map()
            .with("folder", extractor.require("basepath"))
            .with("columns", types)
            .under("read"));
    if (!aliases.isEmpty()) {
      job.add(aliases.under("rename"));
    }
  }

  private static void dates(Component extractor, Draft job) {
    extractor.takes("start", "end", "interval");
    NodeMap range =
        extractor
            .map()
            .with("from", extractor.require("start"))
            .with("to", extractor.require("end"))
            .with(
                "step",
                extractor
                    .find("interval")
                    .map(
                        interval ->
                            extractor.derived(
                                interval,
                                days -> days.matches(".*[a-zA-Z]") ? days : days + " days")));
    job.add(extractor.map().with("dates", range).under("read"));
    job.add(extractor.map().with("date", "to_char(date, 'YYYYMMDD')::int").under("select"));
  }
}
