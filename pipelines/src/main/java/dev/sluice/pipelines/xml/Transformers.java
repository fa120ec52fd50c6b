package dev.sluice.pipelines.xml;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sluice.model.Mistake;
import dev.sluice.model.Type;
import dev.sluice.model.job.Node;
import dev.sluice.model.value.Texts;
import dev.sluice.transforms.expression.SqlText;
import dev.sluice.transforms.expression.SymfonySyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** BiSight's transformers, as ordinary steps. */
final class Transformers {
  /** Holds a row's date while its parts are worked out, so that it is parsed once. */
  private static final String DAY = "sluice_day";

  private static final int WEEKDAY_NAME_LENGTH = 16;

  private static final Map<String, String> DATE_PARTS =
      ImmutableMap.of(
          "year", "date_part('year', %s)::int",
          "month", "date_part('month', %s)::int",
          "weeknumber", "date_part('week', %s)::int",
          "yearmonth", "to_char(%s, 'YYYYMM')::int",
          "quarter", "date_part('quarter', %s)::int",
          "yearquarter", "to_char(%s, 'YYYYQ')::int",
          "yearquartermonth", "to_char(%s, 'YYYYQMM')::int",
          "weekday", "date_part('isodow', %s)::int",
          "weekdayname", "to_char(%s, 'FMDay')",
          "weekdayflag",
              "case date_part('isodow', %s) < 6 when true then 'Y' when false then 'N' end");

  private Transformers() {}

  static void translate(Component transformer, Draft job) {
    if (!transformer.isBuiltIn()) {
      job.add(transformer.asJava("class").under("java"));
      job.forgetLengths();
      return;
    }
    switch (transformer.kind(List.of("Null", "Copy", "Date", "Expression", "Split", "Resale"))) {
      case "Null" -> transformer.takes();
      case "Copy" -> copy(transformer, job);
      case "Date" -> date(transformer, job);
      case "Expression" -> expression(transformer, job);
      case "Split" -> split(transformer, job);
      default -> resale(transformer, job);
    }
  }

  private static void copy(Component transformer, Draft job) {
    transformer.takes("inputColumnName", "outputColumnName", "override");
    String output = transformer.require("outputColumnName").text();
    boolean overrides =
        transformer
            .find("override")
            .map(flag -> transformer.filled(flag, "true"::equalsIgnoreCase))
            .orElse(false);
    job.add(
        transformer
            .map()
            .with(output, column(transformer, "inputColumnName"))
            .under(overrides ? "add" : "fill"));
    job.declare(output);
  }

  private static void date(Component transformer, Draft job) {
    transformer.takes("dateColumnName");
    String date =
        transformer.find("dateColumnName").map(name -> SqlText.name(name.text())).orElse("date");
    job.add(transformer.map().with(DAY, "nullif(" + date + "::text, '')::timestamp").under("add"));
    NodeMap parts = transformer.map();
    DATE_PARTS.forEach((name, rule) -> parts.with(name, rule.formatted(DAY)));
    job.add(parts.under("add"));
    job.add(transformer.map().with("drop", DAY).node());
    DATE_PARTS.keySet().forEach(job::declare);
    job.declare("weekdayname", WEEKDAY_NAME_LENGTH);
    job.declare("weekdayflag", 1);
  }

  private static void expression(Component transformer, Draft job) {
    transformer.takes("expression", "outputColumn");
    DeclaredColumn output =
        transformer.filled(transformer.require("outputColumn"), DeclaredColumn::parse);
    Node rule =
        transformer.derived(
            transformer.require("expression"),
            source -> SymfonySyntax.toSql(source, output.type()));
    job.add(transformer.map().with(output.alias(), rule).under("add"));
    job.declare(output);
  }

  private static void split(Component transformer, Draft job) {
    transformer.takes("inputColumnName", "outputColumns", "delimiter", "limit");
    String text = column(transformer, "inputColumnName").text() + "::text";
    String delimiter = SqlText.string(transformer.requireExact("delimiter").text());
    List<DeclaredColumn> outputs =
        transformer.filled(transformer.require("outputColumns"), DeclaredColumn::parseAll);
    int count = outputs.size();
    int limit =
        transformer
            .find("limit")
            .map(given -> transformer.filled(given, digits -> limit(digits, count)))
            .orElse(0);
    boolean keepsRest = limit == count;
    int needed = count - Math.min(0, limit);
    job.add(
        transformer
            .map()
            .with(
                "splits into " + Texts.count(needed, "part"),
                "cardinality(string_to_array(%s, %s)) %s %s"
                    .formatted(text, delimiter, keepsRest ? ">=" : "=", needed))
            .under("validate"));
    NodeMap parts = transformer.map();
    List<String> before = new ArrayList<>();
    for (DeclaredColumn output : outputs) {
      String part =
          keepsRest && before.size() == count - 1
              ? "substr(%s, length(concat_ws(%s, %s)) + 1)"
                  .formatted(
                      text,
                      delimiter,
                      Stream.concat(before.stream(), Stream.of("''")).collect(joining(", ")))
              : "split_part(%s, %s, %s)".formatted(text, delimiter, before.size() + 1);
      before.add(part);
      parts.with(
          output.alias(),
          output.type().equals(Type.TEXT) ? part : "nullif(" + part + ", '')::" + output.type());
      job.declare(output);
    }
    job.add(parts.under("add"));
  }

  /** As for PHP's explode: the most parts, or if negative how many to leave off the end. */
  private static int limit(String digits, int columns) {
    if (!digits.matches("-?\\d{1,9}")) {
      throw new Mistake("limit must be a whole number, not '" + digits + "'");
    }
    int limit = Integer.parseInt(digits);
    if (limit > 0 && limit < columns) {
      throw new Mistake("a limit of " + limit + " cannot fill " + Texts.count(columns, "column"));
    }
    return limit;
  }

  private static void resale(Component transformer, Draft job) {
    transformer.takes("outputColumn", "purchasedColumnName", "soldColumnName");
    DeclaredColumn output =
        transformer.filled(transformer.require("outputColumn"), DeclaredColumn::parse);
    String score =
        "case when as_number(%1$s) > 0 then round(100 * as_number(%2$s) / %1$s) else 0 end::%3$s"
            .formatted(
                column(transformer, "purchasedColumnName").text(),
                column(transformer, "soldColumnName").text(),
                output.declared().orElse(Type.INT));
    job.add(transformer.map().with(output.alias(), score).under("add"));
    job.declare(output);
  }

  private static Node.Scalar column(Component transformer, String argument) {
    return transformer.derived(transformer.require(argument), SqlText::name);
  }
}
