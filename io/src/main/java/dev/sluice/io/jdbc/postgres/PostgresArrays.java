package dev.sluice.io.jdbc.postgres;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sluice.io.jdbc.Storage;
import dev.sluice.model.BadRow;
import dev.sluice.model.Type;
import dev.sluice.model.value.Conversions;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's array literals, to and from JSON lists. */
final class PostgresArrays {
  private static final Pattern TOKEN =
      Pattern.compile("[{}]|\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^{},\"]+", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private PostgresArrays() {}

  /** Takes a list, or text that is a list in JSON or in PostgreSQL's own spelling. */
  static String print(Object value, Storage element, Conversions conversions) {
    Object list =
        !(value instanceof String text)
            ? value
            : text.strip().matches("(?s)\\{.*}")
                ? parse(text.strip(), Type.TEXT)
                : Json.parse(text);
    if (!(list instanceof ArrayNode array)) {
      throw BadRow.value(value, "is not a list");
    }
    StringJoiner literal = new StringJoiner(",", "{", "}");
    for (JsonNode item : array) {
      if (item.isNull()) {
        literal.add("NULL");
      } else if (item.isArray() && !element.type().equals(Type.JSON)) {
        literal.add(print(item, element, conversions));
      } else {
        literal.add(
            '"'
                + Texts.of(element.store(item, conversions))
                    .replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                + '"');
      }
    }
    return literal.toString();
  }

  static JsonNode parse(String literal, Type element) {
    ArrayNode outside = Json.NODES.arrayNode();
    Deque<ArrayNode> open = new ArrayDeque<>(List.of(outside));
    for (Matcher token = TOKEN.matcher(literal.substring(Math.max(0, literal.indexOf('{'))));
        token.find() && !open.isEmpty(); ) {
      String bare = token.group().strip();
      switch (bare) {
        case "{" -> open.push(open.getFirst().addArray());
        case "}" -> open.pop();
        case "" -> {}
        case "NULL", "null" -> open.getFirst().addNull();
        default ->
            open.getFirst()
                .add(
                    Json.node(
                        Conversions.PLAIN.exact(
                            ESCAPE
                                .matcher(requireNonNullElse(token.group(1), bare))
                                .replaceAll("$1"),
                            element)));
      }
    }
    if (open.size() != 1 || outside.size() != 1) {
      throw BadRow.value(literal, "is not an array");
    }
    return outside.get(0);
  }
}
