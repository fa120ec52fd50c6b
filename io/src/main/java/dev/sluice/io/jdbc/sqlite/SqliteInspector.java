package dev.sluice.io.jdbc.sqlite;

import static java.util.stream.Collectors.joining;

import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.schema.Inspector;
import dev.sluice.io.jdbc.schema.Survey;
import dev.sluice.io.jdbc.schema.TableDraft;
import dev.sluice.model.Column;
import dev.sluice.model.Type;
import dev.sluice.model.job.SqlLexer;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads SQLite's pragmas, and a table's own definition for what they do not tell. */
final class SqliteInspector extends Inspector {
  private static final String NAME = "\"(?:[^\"]|\"\")*+\"|\\[[^]]*]|`[^`]*`|\\w+";
  private static final Pattern NAMED_KEY =
      Pattern.compile(
          "(?i)CONSTRAINT\\s+("
              + NAME
              + ")\\s*FOREIGN\\s+KEY\\s*\\(((?:"
              + NAME
              + "|[\\s,])*+)\\)");
  private static final Map<String, String> CLAUSES =
      new TreeMap<>(
          Map.of(
              "CHECK", "its CHECK constraints are left out",
              "COLLATE", "its collations are left out",
              "DEFERRABLE", "its deferred constraints are taken as immediate",
              "CONFLICT", "its ON CONFLICT clauses are left out"));

  SqliteInspector(Session session) {
    super(session);
  }

  static Optional<TableColumn> column(String name, String declared) {
    String type = declared.toUpperCase(Locale.ROOT);
    Type.Kind kind = SqliteTypes.typeOf(declared).kind();
    if (kind == Type.Kind.ANY) {
      return type.matches("[UG]UID") ? typed(name, ColumnType.GUID, type) : Optional.empty();
    }
    return typed(
        name,
        switch (kind) {
          case INT ->
              type.matches("(SMALL|TINY)INT.*|INT2")
                  ? ColumnType.SMALLINT
                  : type.matches(".*BIG.*|INT8") ? ColumnType.BIGINT : ColumnType.INTEGER;
          case TEXT ->
              type.startsWith("UUID")
                  ? ColumnType.GUID
                  : type.contains("CHAR") ? ColumnType.STRING : ColumnType.TEXT;
          case BYTES -> type.startsWith("BINARY") ? ColumnType.BINARY : ColumnType.BLOB;
          default -> ColumnType.holding(kind);
        },
        type);
  }

  @Override
  protected List<Named> contents() throws SQLException {
    return session.query(
        """
        SELECT m.name, CASE l.type WHEN 'virtual' THEN 'virtual table' WHEN 'shadow' THEN 'shadow table' ELSE m.type END
        FROM sqlite_master m LEFT JOIN pragma_table_list l ON l.name = m.name AND l.schema = 'main' AND m.type = 'table'
        ORDER BY m.name
        """,
        row -> new Named(row.getString(1), row.getString(2)));
  }

  @Override
  protected void describe(TableDraft table) throws SQLException {
    String definition =
        String.join(
            " ",
            session.texts(
                "SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?", table.name()));
    List<String> key = primaryKey(table.name());
    boolean rowId =
        session.number(
                "SELECT count(*) FROM pragma_index_list(?) WHERE origin = 'pk'", table.name())
            == 0;
    for (List<String> row :
        rows(
            "SELECT name, type, \"notnull\", dflt_value, hidden FROM pragma_table_xinfo(?)",
            table.name())) {
      String name = row.get(0);
      if (!row.get(4).equals("0")) {
        table.omit(name, "the formula that computes it is left out");
      }
      TableColumn column =
          column(name, row.get(1))
              .orElseGet(
                  () -> {
                    table.omit(
                        name, "its type '" + row.get(1) + "' says nothing, so its values decide");
                    return new TableColumn(name, ColumnType.TEXT, 0, 0, true);
                  });
      table.add(
          column.withNullable(row.get(2).equals("0")).withIdentity(rowId && key.contains(name)),
          new Survey.Spelling(row.get(1), "", ""),
          row.get(3),
          TableDraft::standardText);
    }
    table.primaryKey("", key);
    readIndexes(table);
    readForeignKeys(table, definition);
    String code =
        SqlLexer.STANDARD.tokens(definition).stream()
            .filter(token -> token.kind() == SqlLexer.Kind.CODE)
            .map(SqlLexer.Token::text)
            .collect(joining(" "))
            .replaceAll("\\[[^]]*]", " ");
    CLAUSES.forEach(
        (word, omission) -> {
          if (code.matches("(?is).*\\b" + word + "\\b.*")) {
            table.omit("", omission);
          }
        });
    if (code.matches("(?is).*\\b(AUTOINCREMENT|WITHOUT|STRICT)\\b.*")
        || session.number(
                "SELECT count(*) FROM sqlite_master WHERE type = 'trigger' AND tbl_name = ? COLLATE"
                    + " NOCASE",
                table.name())
            > 0) {
      table.handleWithCare("");
    }
  }

  private List<String> primaryKey(String table) throws SQLException {
    return session.texts("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table);
  }

  private void readIndexes(TableDraft table) throws SQLException {
    for (List<List<String>> parts :
        groups(
            """
            SELECT i.name, CASE WHEN i.partial THEN '' ELSE c.name END, i."unique", i.origin, c."desc" OR c.coll <> 'BINARY'
            FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c WHERE c.key AND i.origin <> 'pk' ORDER BY i.name, c.seqno
            """,
            table.name())) {
      List<String> first = parts.get(0);
      boolean ofConstraint = first.get(3).equals("u");
      String name =
          ofConstraint
              ? table.name() + "_" + String.join("_", cells(parts, 1)) + "_key"
              : first.get(0);
      if (cells(parts, 4).contains("1")) {
        table.omit("", "the sort order of the index " + name + " is left out");
      }
      table.add(
          new Index(
              name,
              cells(parts, 1),
              first.get(2).equals("1") ? Index.Kind.UNIQUE : Index.Kind.REGULAR,
              false),
          ofConstraint);
    }
  }

  private void readForeignKeys(TableDraft table, String definition) throws SQLException {
    List<MatchResult> named = new ArrayList<>(NAMED_KEY.matcher(definition).results().toList());
    Set<String> taken = new HashSet<>();
    // A reference may spell names in another case, or leave out the columns of the primary key.
    for (List<List<String>> parts :
        groups(
            """
            SELECT k.id, k."from", coalesce(m.name, k."table"),
              (SELECT name FROM pragma_table_info(m.name) WHERE CASE WHEN k."to" IS NULL THEN pk = k.seq + 1 ELSE name = k."to" COLLATE NOCASE END),
              k.on_delete, k.on_update
            FROM pragma_foreign_key_list(?) k LEFT JOIN sqlite_master m ON m.type = 'table' AND m.name = k."table" COLLATE NOCASE
            ORDER BY k.id DESC, k.seq
            """,
            table.name())) {
      List<String> columns = cells(parts, 1);
      Optional<MatchResult> own =
          named.stream()
              .filter(
                  key ->
                      Pattern.compile(NAME)
                          .matcher(key.group(2))
                          .results()
                          .map(name -> unquoted(name.group()))
                          .toList()
                          .equals(columns))
              .findFirst();
      own.ifPresent(named::remove);
      String name =
          own.map(key -> unquoted(key.group(1)))
              .orElse(table.name() + "_" + String.join("_", columns) + "_fkey");
      List<String> first = parts.get(0);
      table.add(
          new ForeignKey(
              taken.add(name) ? name : name + first.get(0),
              columns,
              first.get(2),
              cells(parts, 3),
              ForeignKey.Action.parse(first.get(4)),
              ForeignKey.Action.parse(first.get(5)),
              Map.of()));
    }
  }

  private static String unquoted(String name) {
    return name.matches("\\w+") ? name : name.substring(1, name.length() - 1).replace("\"\"", "\"");
  }

  /** Any integer column holds 64 bits here, and a column with no type holds anything. */
  @Override
  protected Table portable(Table table, Survey.Details details) throws SQLException {
    String from = " FROM " + session.dialect().quote(table.name());
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      String name = session.dialect().quote(column.name());
      Type found = column.valueType();
      if (column(column.name(), details.spelling(column.name()).type()).isEmpty()) {
        try (PreparedStatement values =
            session.connection().prepareStatement("SELECT " + name + from)) {
          found = SqliteResults.columns(values).get(0).type();
        }
      }
      long most = column.type() == ColumnType.SMALLINT ? Short.MAX_VALUE : Integer.MAX_VALUE;
      boolean overflows =
          (column.type() == ColumnType.SMALLINT || column.type() == ColumnType.INTEGER)
              && session.number(
                      "SELECT EXISTS (SELECT 1"
                          + from
                          + " WHERE typeof("
                          + name
                          + ") = 'integer' AND "
                          + name
                          + " NOT BETWEEN ? AND ?)",
                      -most - 1,
                      most)
                  > 0;
      columns.add(
          overflows || !found.equals(column.valueType())
              ? column.typedAs(TableColumn.holding(new Column(column.name(), found), true))
              : column);
    }
    return table.withColumns(columns);
  }
}
