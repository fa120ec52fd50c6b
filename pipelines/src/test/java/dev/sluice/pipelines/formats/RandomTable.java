package dev.sluice.pipelines.formats;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.sluice.model.Type;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A seeded table of every type, with awkward names and values, as JSON Lines. */
record RandomTable(List<String> names, List<String> types, String jsonLines) {
  private static final List<String> NAMES =
      List.of(
          "ship to",
          "größe",
          "1st",
          "a:b",
          "x<y>&\"z\"",
          "_x0041_",
          "row",
          "名前",
          "a.b",
          "😀",
          "it's");
  private static final List<String> PIECES =
      List.of(
          "a", "Zoë", "007", " ", "  ", "\t", "\n", "\r\n", "\r", ",", ";", "\"", "'", "=1+1",
          "<&>", "]]>", "&#xA;", "_x000D_", "_x0041", "_", "\\", "{", "[", "😀", "\u00a0", "\u2028",
          "\u0085", "\ufffd", "null", "#N/A", "1.5");
  private static final List<String> TYPES =
      List.of(
          "text",
          "text",
          "int",
          "decimal(9,2)",
          "decimal(18,6)",
          "decimal(38,10)",
          "double",
          "boolean",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "bytes",
          "json");

  /** For a format that cannot keep white space, the texts have none. */
  static RandomTable of(long seed, int rows, boolean whiteSpace) {
    Random random = new Random(seed);
    List<String> types = new ArrayList<>(TYPES);
    Collections.shuffle(types, random);
    types.add(0, "int");
    List<String> names = new ArrayList<>(NAMES);
    IntStream.range(NAMES.size(), types.size()).forEach(i -> names.add("column " + i));
    Collections.shuffle(names, random);
    StringBuilder lines = new StringBuilder();
    for (long row = 0; row < rows; row++) {
      List<Object> values = new ArrayList<>(List.of(row));
      for (String type : types.subList(1, types.size())) {
        values.add(random.nextInt(6) == 0 ? null : value(Type.parse(type), random, whiteSpace));
      }
      lines.append(Json.print(Json.object(names, values))).append('\n');
    }
    return new RandomTable(names, types, lines.toString());
  }

  /** A YAML map with something for each column. */
  String perColumn(IntFunction<Object> value) {
    return Json.print(
        Json.object(names, IntStream.range(0, names.size()).mapToObj(value).toList()));
  }

  private static Object value(Type type, Random random, boolean whiteSpace) {
    LocalDate date =
        LocalDate.of(1 + random.nextInt(random.nextBoolean() ? 2100 : 9998), 1, 1)
            .plusDays(random.nextInt(365));
    long unit = List.of(1_000L, 1_000_000L, 1_000_000_000L).get(random.nextInt(3));
    LocalTime time = LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000_000L) / unit * unit);
    return switch (type.kind()) {
      case INT -> random.nextLong() >> random.nextInt(64);
      case DECIMAL ->
          new BigDecimal(
                  new BigInteger(1 + random.nextInt(3 * type.precision()), random), type.scale())
              .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1));
      case DOUBLE ->
          Numbers.toDecimal(random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
      case BOOLEAN -> random.nextBoolean();
      case DATE -> date;
      case TIME -> time;
      case TIMESTAMP -> date.atTime(time);
      case TIMESTAMPTZ -> date.atTime(time).toInstant(ZoneOffset.UTC);
      case BYTES -> BigInteger.valueOf(random.nextLong()).toByteArray();
      case JSON ->
          Json.NODES
              .arrayNode()
              .add(text(random, whiteSpace))
              .add(new BigDecimal("1.50"))
              .addNull()
              .add(Json.NODES.objectNode().put("k", true));
      default -> text(random, whiteSpace);
    };
  }

  private static String text(Random random, boolean whiteSpace) {
    String text =
        random
            .ints(1 + random.nextInt(6), 0, PIECES.size())
            .mapToObj(PIECES::get)
            .collect(joining());
    return whiteSpace ? text : CharMatcher.whitespace().replaceFrom(text, '~');
  }
}
