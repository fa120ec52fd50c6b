package dev.sluice.io.jdbc.postgres;

import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.schema.Inspector;
import dev.sluice.io.jdbc.schema.Survey;
import dev.sluice.io.jdbc.schema.TableDraft;
import dev.sluice.model.Type;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.TableColumn;
import dev.sluice.model.value.Texts;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the connection's current schema from PostgreSQL's system catalogs. */
final class PostgresInspector extends Inspector {
  private static final Pattern CAST =
      Pattern.compile("(?s)('(?:[^']++|'')*+'|NULL|\\(?[-\\d.]+\\)?)(::[\\w .\"\\[\\](),]+)+");
  private static final Pattern WORDS =
      Pattern.compile(
          "(?s)to_tsvector\\('\\w+'::regconfig,"
              + " \\(?(?:(\\w+)|\"((?:[^\"]|\"\")*+)\")\\)?(?:::text)?\\)");

  private static final String CONTENTS =
      """
      SELECT relname, CASE WHEN relkind IN ('r', 'p') AND NOT relispartition THEN 'table' WHEN relkind IN ('r', 'p') THEN 'partition'
        WHEN relkind IN ('i', 'I') THEN 'index' WHEN relkind = 'S' THEN 'sequence' WHEN relkind = 'f' THEN 'foreign table'
        WHEN relkind = 'c' THEN 'type' ELSE 'view' END
      FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = current_schema()
      UNION ALL
      SELECT DISTINCT nspname, 'schema' FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND nspname NOT IN (current_schema(), 'information_schema') AND nspname !~ '^pg_'
      ORDER BY 1
      """;

  private static final String COLUMNS =
      """
      SELECT attname, CASE WHEN typtype = 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END,
        attnotnull::int, pg_get_expr(adbin, adrelid), attidentity, attgenerated, CASE WHEN typtype = 'd' THEN typname END,
        (attcollation <> typcollation)::int
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  private static final String INDEXES =
      """
      SELECT relname, CASE WHEN indpred IS NULL AND NOT indisexclusion AND indisvalid THEN attname END,
        CASE WHEN indpred IS NULL THEN pg_get_indexdef(indexrelid, place + 1, true) END, amname,
        indisprimary::int, indisunique::int, indisclustered::int,
        EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype = 'u')::int,
        (indoption[place] <> 0 OR indnatts > indnkeyatts)::int
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am a ON a.oid = relam
      CROSS JOIN generate_series(0, indnkeyatts - 1) place
      LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place]
      WHERE indrelid = ?::regclass ORDER BY relname, place
      """;

  private static final String FOREIGN_KEYS =
      """
      SELECT conname, own.attname, CASE WHEN relnamespace = connamespace THEN relname ELSE confrelid::regclass::text END,
        other.attname, confdeltype, confupdtype, condeferrable::int, condeferred::int
      FROM pg_constraint JOIN pg_class c ON c.oid = confrelid
      CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY pair(here, there, place)
      JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = here
      JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = there
      WHERE conrelid = ?::regclass AND contype = 'f' AND conparentid = 0 ORDER BY conname, place
      """;

  private static final String RULES =
      """
      SELECT 'the CHECK constraint ' || conname FROM pg_constraint WHERE conrelid = ?::regclass AND contype = 'c'
      UNION ALL SELECT 'the trigger ' || tgname FROM pg_trigger WHERE tgrelid = ?::regclass AND NOT tgisinternal
      UNION ALL SELECT 'the policy ' || polname FROM pg_policy WHERE polrelid = ?::regclass
      """;

  PostgresInspector(Session session) {
    super(session);
  }

  static Optional<TableColumn> column(String name, String sqlType) {
    if (PostgresDdl.GEOMETRIES.contains(sqlType)) {
      return typed(name, ColumnType.TEXT, "")
          .map(column -> column.withProperty(PostgresDdl.GEOMETRY, sqlType));
    }
    ColumnType type =
        switch (PostgresTypes.unsized(sqlType)) {
          case "character varying", "varchar", "bpchar" -> ColumnType.STRING;
          case "text" -> ColumnType.TEXT;
          case "uuid" -> ColumnType.GUID;
          case "smallint" -> ColumnType.SMALLINT;
          case "integer" -> ColumnType.INTEGER;
          case "money" -> null;
          default -> {
            Type held = PostgresTypes.storage(sqlType).type();
            yield held.kind() == Type.Kind.TEXT || held.kind() == Type.Kind.ANY
                ? null
                : ColumnType.holding(held.kind());
          }
        };
    return type == null ? Optional.empty() : typed(name, type, sqlType);
  }

  @Override
  protected List<Named> contents() throws SQLException {
    return session.query(CONTENTS, row -> new Named(row.getString(1), row.getString(2)));
  }

  @Override
  protected void describe(TableDraft table) throws SQLException {
    String name = session.dialect().quote(table.name());
    rows(COLUMNS, name).forEach(row -> addColumn(table, row));
    groups(INDEXES, name).forEach(parts -> addIndex(table, parts));
    for (List<List<String>> parts : groups(FOREIGN_KEYS, name)) {
      List<String> first = parts.get(0);
      table.add(
          new ForeignKey(
              first.get(0),
              cells(parts, 1),
              first.get(2),
              cells(parts, 3),
              action(first.get(4)),
              action(first.get(5)),
              first.get(6).equals("0")
                  ? Map.of()
                  : Map.of(
                      first.get(7).equals("0") ? PostgresDdl.DEFERRABLE : PostgresDdl.DEFERRED,
                      "true")));
    }
    session.texts(RULES, name, name, name).forEach(rule -> table.omit("", rule + " is left out"));
  }

  private static void addColumn(TableDraft table, List<String> row) {
    String name = row.get(0);
    String sqlType = row.get(1);
    TableColumn column =
        column(name, sqlType)
            .orElseGet(
                () ->
                    substitute(
                        table,
                        name,
                        sqlType,
                        sqlType.endsWith("[]") ? ColumnType.JSON : ColumnType.TEXT));
    boolean computed = !row.get(5).isEmpty();
    if (computed) {
      table.omit(name, "the formula that computes it is left out");
    }
    if (!row.get(6).isEmpty()) {
      table.omit(name, "its domain " + row.get(6) + " is taken as " + column.typeLabel());
    }
    if (row.get(7).equals("1")) {
      table.omit(name, "its collation is left out");
    }
    boolean identity =
        column.type().kind() == Type.Kind.INT
            && (!row.get(4).isEmpty() || row.get(3).startsWith("nextval("));
    Matcher cast = CAST.matcher(row.get(3));
    table.add(
        column.withNullable(row.get(2).equals("0")).withIdentity(identity),
        new Survey.Spelling(sqlType, "", ""),
        computed ? "" : cast.matches() ? cast.group(1) : row.get(3),
        sql ->
            TableDraft.standardText(sql)
                .map(
                    text ->
                        sqlType.endsWith("[]")
                            ? Texts.of(PostgresArrays.parse(text, Type.TEXT))
                            : text));
  }

  private static void addIndex(TableDraft table, List<List<String>> parts) {
    List<String> first = parts.get(0);
    String name = first.get(0);
    if (first.get(4).equals("1")) {
      table.primaryKey(name, cells(parts, 1));
      return;
    }
    Index.Kind kind =
        switch (first.get(3)) {
          case "gin" -> Index.Kind.FULLTEXT;
          case "gist", "spgist" -> Index.Kind.SPATIAL;
          default -> first.get(5).equals("1") ? Index.Kind.UNIQUE : Index.Kind.REGULAR;
        };
    if (cells(parts, 8).contains("1") || !first.get(3).matches("btree|gin|gist")) {
      table.omit(
          "", "the method, sort order or included columns of the index " + name + " are left out");
    }
    List<String> columns =
        kind == Index.Kind.FULLTEXT
            ? cells(parts, 2).stream().map(PostgresInspector::searchedColumn).toList()
            : cells(parts, 1);
    table.add(new Index(name, columns, kind, first.get(6).equals("1")), first.get(7).equals("1"));
  }

  private static String searchedColumn(String expression) {
    Matcher words = WORDS.matcher(expression);
    return !words.matches()
        ? ""
        : words.group(1) != null ? words.group(1) : words.group(2).replace("\"\"", "\"");
  }

  private static ForeignKey.Action action(String code) {
    return switch (code) {
      case "r" -> ForeignKey.Action.RESTRICT;
      case "c" -> ForeignKey.Action.CASCADE;
      case "n" -> ForeignKey.Action.SET_NULL;
      case "d" -> ForeignKey.Action.SET_DEFAULT;
      default -> ForeignKey.Action.NO_ACTION;
    };
  }

  @Override
  protected String length(String column) {
    return "octet_length(" + column + "::text)";
  }
}
