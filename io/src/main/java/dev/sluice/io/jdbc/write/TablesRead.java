package dev.sluice.io.jdbc.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.io.jdbc.Database;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.TableName;
import dev.sluice.model.job.SqlLexer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells from the text of a job's queries which tables they may read. It errs towards yes. */
final class TablesRead {
  private final ListMultimap<String, String> queries = ArrayListMultimap.create();

  void add(Database database, String sql) {
    queries.put(database.shown(), sql);
  }

  /** Whether a query names the table, or a view that rests on it. */
  boolean include(Database database, TableName table, Session session) throws SQLException {
    if (!queries.containsKey(database.shown())) {
      return false;
    }
    Map<TableName, String> unvisited = new HashMap<>(session.dialect().views(session));
    Deque<String> texts = new ArrayDeque<>(queries.get(database.shown()));
    while (!texts.isEmpty()) {
      String code = bareCode(texts.remove(), session.dialect().lexer());
      // A view whose text the user may not see could rest on anything.
      if (code.isEmpty() || names(code, table)) {
        return true;
      }
      for (TableName view : List.copyOf(unvisited.keySet())) {
        if (names(code, view)) {
          texts.add(requireNonNull(unvisited.remove(view)));
        }
      }
    }
    return false;
  }

  /** Without strings and comments, and without the quotes around names. */
  private static String bareCode(String sql, SqlLexer lexer) {
    return lexer.tokens(sql).stream()
        .map(
            token ->
                switch (token.kind()) {
                  case CODE -> token.text();
                  case QUOTED -> token.text().replaceAll("[\"`]", " ");
                  case STRING, ESCAPED_STRING, COMMENT -> " ";
                })
        .collect(joining());
  }

  private static boolean names(String code, TableName table) {
    return Pattern.compile(
            "(?iU)(?:(\\w+)\\s*\\.\\s*)?(?<!\\w)"
                + Pattern.quote(table.name().replaceAll("[\"`]", "  "))
                + "(?!\\w)")
        .matcher(code)
        .results()
        .map(found -> found.group(1))
        .anyMatch(
            schema ->
                schema == null
                    || !table.schema().matches("(?U)\\w+")
                    || schema.equalsIgnoreCase(table.schema()));
  }
}
