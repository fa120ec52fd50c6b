package dev.sluice.io.jdbc.mariadb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.schema.Inspector;
import dev.sluice.io.jdbc.schema.Survey;
import dev.sluice.io.jdbc.schema.TableDraft;
import dev.sluice.model.Mistake;
import dev.sluice.model.Type;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the connection's database from the information schema of MariaDB and MySQL. */
final class MariadbInspector extends Inspector {
  private static final String THIS_TABLE = " WHERE table_schema = database() AND table_name = ?";
  private static final Pattern LITERAL =
      Pattern.compile("(?s)(?:_\\w+)?'((?:[^'\\\\]++|\\\\.|'')*+)'");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\.|''");

  MariadbInspector(Session session) {
    super(session);
  }

  static Optional<TableColumn> column(String name, String sqlType) {
    boolean unsigned = sqlType.contains("unsigned");
    ColumnType type =
        switch (sqlType.replaceFirst("[( ].*", "")) {
          case "char", "varchar" -> ColumnType.STRING;
          case "tinytext", "text", "mediumtext", "longtext" -> ColumnType.TEXT;
          case "uuid" -> ColumnType.GUID;
          case "boolean" -> ColumnType.BOOLEAN;
          case "tinyint" -> sqlType.equals("tinyint(1)") ? ColumnType.BOOLEAN : ColumnType.SMALLINT;
          case "bit" -> sqlType.equals("bit(1)") ? ColumnType.BOOLEAN : ColumnType.BIGINT;
          case "year" -> ColumnType.SMALLINT;
          case "smallint" -> unsigned ? ColumnType.INTEGER : ColumnType.SMALLINT;
          case "mediumint" -> ColumnType.INTEGER;
          case "int", "integer" -> unsigned ? ColumnType.BIGINT : ColumnType.INTEGER;
          case "bigint" -> ColumnType.BIGINT;
          case "decimal" -> ColumnType.DECIMAL;
          case "float", "double" -> ColumnType.FLOAT;
          case "date" -> ColumnType.DATE;
          case "time" -> ColumnType.TIME;
          case "datetime" -> ColumnType.DATETIME;
          case "timestamp" -> ColumnType.DATETIMETZ;
          case "binary", "varbinary" -> ColumnType.BINARY;
          case "tinyblob", "blob", "mediumblob", "longblob", "geometry" -> ColumnType.BLOB;
          case "json" -> ColumnType.JSON;
          default -> null;
        };
    return type == null ? Optional.empty() : typed(name, type, sqlType);
  }

  @Override
  protected List<Named> contents() throws SQLException {
    if (session.texts("SELECT database()").isEmpty()) {
      throw new Mistake("the URL must name a database, as in mariadb://user@host/shop");
    }
    return session.query(
        """
        SELECT table_name, CASE table_type WHEN 'VIEW' THEN 'view' WHEN 'SEQUENCE' THEN 'sequence' ELSE 'table' END
        FROM information_schema.tables WHERE table_schema = database()
        UNION ALL SELECT trigger_name, 'trigger' FROM information_schema.triggers WHERE trigger_schema = database()
        ORDER BY 1
        """,
        row -> new Named(row.getString(1), row.getString(2)));
  }

  @Override
  protected void describe(TableDraft table) throws SQLException {
    boolean mariadb = MariadbDialect.isMariadb(session);
    List<List<String>> checks =
        new ArrayList<>(
            rows(
                mariadb
                    ? "SELECT constraint_name, check_clause FROM"
                        + " information_schema.check_constraints WHERE constraint_schema ="
                        + " database() AND table_name = ?"
                    : "SELECT constraint_name, '' FROM information_schema.table_constraints"
                        + THIS_TABLE
                        + " AND constraint_type = 'CHECK'",
                table.name()));
    for (List<String> row :
        rows(
            "SELECT column_name, column_type, is_nullable, column_default, lower(extra),"
                + " collation_name, column_comment, column_default IS NULL FROM"
                + " information_schema.columns"
                + THIS_TABLE
                + " ORDER BY ordinal_position",
            table.name())) {
      // MariaDB's json is longtext with such a check.
      boolean json =
          checks.removeIf(
              check ->
                  check.get(1).equals("json_valid(" + session.dialect().quote(row.get(0)) + ")"));
      // MySQL gives a literal default without its quotes.
      boolean bare =
          !mariadb && row.get(7).equals("0") && !row.get(4).contains("default_generated");
      addColumn(
          table,
          row,
          json ? "json" : row.get(1),
          bare ? "'" + row.get(3).replace("\\", "\\\\").replace("'", "''") + "'" : row.get(3));
    }
    for (List<String> check : checks) {
      table.omit("", "the CHECK constraint " + check.get(0) + " is left out");
      table.handleWithCare(check.get(0));
    }
    readIndexes(table);
    readForeignKeys(table);
  }

  private static void addColumn(
      TableDraft table, List<String> row, String sqlType, String defaultSql) {
    String name = row.get(0);
    String extra = row.get(4);
    TableColumn column =
        column(name, sqlType)
            .orElseGet(
                () ->
                    substitute(
                        table,
                        name,
                        sqlType,
                        sqlType.matches("(multi)?(point|linestring|polygon)|geom.*")
                            ? ColumnType.BLOB
                            : ColumnType.TEXT));
    if (extra.matches(".*(virtual|stored|persistent).*")) {
      table.omit(name, "the formula that computes it is left out");
    } else if (extra.contains("on update")) {
      table.omit(name, "its ON UPDATE clause is left out");
    }
    table.add(
        column
            .withNullable(row.get(2).equals("YES"))
            .withIdentity(
                extra.contains("auto_increment") && column.type().kind() == Type.Kind.INT),
        new Survey.Spelling(sqlType, row.get(5), row.get(6)),
        defaultSql.replaceFirst("^b'([01])'$", "$1"),
        MariadbInspector::text);
  }

  private static Optional<String> text(String sql) {
    Matcher literal = LITERAL.matcher(sql);
    return !literal.matches()
        ? Optional.empty()
        : Optional.of(
            ESCAPE
                .matcher(literal.group(1))
                .replaceAll(
                    escape ->
                        Matcher.quoteReplacement(
                            switch (escape.group().charAt(1)) {
                              case 'n' -> "\n";
                              case 'r' -> "\r";
                              case 't' -> "\t";
                              case '0' -> "\0";
                              case 'Z' -> "\u001a";
                              default -> escape.group().substring(1);
                            })));
  }

  private void readIndexes(TableDraft table) throws SQLException {
    for (List<List<String>> parts :
        groups(
            "SELECT index_name, column_name, non_unique, index_type, sub_part FROM"
                + " information_schema.statistics"
                + THIS_TABLE
                + " ORDER BY index_name, seq_in_index",
            table.name())) {
      List<String> first = parts.get(0);
      Index.Kind kind =
          first.get(3).matches("FULLTEXT|SPATIAL")
              ? Index.Kind.valueOf(first.get(3))
              : first.get(2).equals("0") ? Index.Kind.UNIQUE : Index.Kind.REGULAR;
      if (kind == Index.Kind.UNIQUE && !String.join("", cells(parts, 4)).isEmpty()) {
        table.omit("", "the prefix lengths of the index " + first.get(0) + " are left out");
      }
      if (first.get(0).equals("PRIMARY")) {
        table.primaryKey(first.get(0), cells(parts, 1));
      } else {
        table.add(new Index(first.get(0), cells(parts, 1), kind, false), false);
      }
    }
  }

  private void readForeignKeys(TableDraft table) throws SQLException {
    Map<String, List<String>> rules =
        Maps.uniqueIndex(
            rows(
                "SELECT constraint_name, delete_rule, update_rule FROM"
                    + " information_schema.referential_constraints WHERE constraint_schema ="
                    + " database() AND table_name = ?",
                table.name()),
            row -> row.get(0));
    for (List<List<String>> parts :
        groups(
            "SELECT constraint_name, column_name, concat(if(referenced_table_schema = table_schema,"
                + " '', concat(referenced_table_schema, '.')), referenced_table_name),"
                + " referenced_column_name FROM information_schema.key_column_usage"
                + THIS_TABLE
                + " AND referenced_table_name IS NOT NULL ORDER BY constraint_name,"
                + " ordinal_position",
            table.name())) {
      List<String> rule = requireNonNull(rules.get(parts.get(0).get(0)));
      table.add(
          new ForeignKey(
              rule.get(0),
              cells(parts, 1),
              parts.get(0).get(2),
              cells(parts, 3),
              ForeignKey.Action.parse(rule.get(1)),
              ForeignKey.Action.parse(rule.get(2)),
              Map.of()));
    }
  }

  /**
   * Without the indexes that the server made for foreign keys, and with room for unsigned values.
   */
  @Override
  protected Table portable(Table table, Survey.Details details) throws SQLException {
    List<TableColumn> columns = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      String sqlType = details.spelling(column.name()).type();
      String beyond =
          sqlType.equals("tinyint(1)")
              ? " NOT IN (0, 1)"
              : sqlType.matches("bigint.*unsigned.*|bit\\(64\\)") ? " > " + Long.MAX_VALUE : "";
      boolean overflows =
          !beyond.isEmpty()
              && session.number(
                      "SELECT EXISTS (SELECT 1 FROM "
                          + session.dialect().quote(table.name())
                          + " WHERE "
                          + session.dialect().quote(column.name())
                          + beyond
                          + ")")
                  > 0;
      columns.add(
          !overflows
              ? column
              : column.type() == ColumnType.BOOLEAN
                  ? column
                      .typedAs(new TableColumn("", ColumnType.SMALLINT, 0, 0, true))
                      .withDefault(
                          column.defaultValue().map(flag -> flag.equals("true") ? "1" : "0"))
                  : column
                      .typedAs(new TableColumn("", ColumnType.DECIMAL, 20, 0, true))
                      .withIdentity(false));
    }
    return table
        .withColumns(columns)
        .withIndexes(
            table.indexes().stream()
                .filter(
                    index ->
                        index.kind() != Index.Kind.REGULAR
                            || table.foreignKeys().stream()
                                .noneMatch(
                                    key ->
                                        key.name().equals(index.name())
                                            && key.columns().equals(index.columns())))
                .toList());
  }
}
