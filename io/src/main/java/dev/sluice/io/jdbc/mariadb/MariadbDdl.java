package dev.sluice.io.jdbc.mariadb;

import static java.util.stream.Collectors.joining;

import dev.sluice.io.jdbc.Ddl;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.TableName;
import dev.sluice.io.jdbc.schema.Inspector;
import dev.sluice.io.jdbc.schema.Survey;
import dev.sluice.model.Type;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The types and indexes of MariaDB and MySQL. */
public final class MariadbDdl extends Ddl {
  /** An index holds 3072 bytes, at four for a character. */
  private static final int INDEXED_CHARACTERS = 760;

  /** A row holds 65,535 bytes of varchar. */
  private static final int ROW_CHARACTERS = 16_000;

  private static final int MOST_DIGITS = 65;

  private final String exactCollation;
  private final int mostPlaces;

  public MariadbDdl(boolean mariadb) {
    this(mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin", mariadb ? 38 : 30);
  }

  private MariadbDdl(String exactCollation, int mostPlaces) {
    super(new MariadbDialect());
    this.exactCollation = exactCollation;
    this.mostPlaces = mostPlaces;
  }

  /** Statements that both servers take. */
  public static MariadbDdl portable() {
    return new MariadbDdl("utf8mb4_bin", 30);
  }

  @Override
  protected String type(TableColumn column, Table table) {

    Optional<String> collation =
        column
            .property(Survey.COLLATION)
            .filter(name -> name.matches("\\w+"))
            .or(
                () ->
                    Optional.of(exactCollation)
                        .filter(unused -> needsExactCollation(column, table)));
    return bareType(column, table)
        + collation
            .filter(unused -> column.type().kind() == Type.Kind.TEXT)
            .map(name -> " COLLATE " + name)
            .orElse("");
  }

  /** The usual collation would take abc, ABC and ábc for one key, and lose two of the rows. */
  private static boolean needsExactCollation(TableColumn column, Table table) {
    return column.type() != ColumnType.GUID
        && Stream.concat(
                table.uniqueKeys().stream(), table.foreignKeys().stream().map(ForeignKey::columns))
            .anyMatch(names -> names.contains(column.name()));
  }

  private String bareType(TableColumn column, Table table) {
    boolean indexed = table.widestIndexOn(column.name()) > 0;
    boolean crowded =
        !indexed
            && column.size() > 255
            && table.columns().stream().mapToLong(TableColumn::size).sum() > ROW_CHARACTERS;
    int room = room(column, table);
    return switch (column.type()) {
      case STRING, TEXT ->
          crowded
              ? "longtext"
              : sized("varchar", column, indexed ? "varchar(" + room + ")" : "longtext");
      case GUID -> "char(36)";
      case DECIMAL ->
          column.size() == 0 || column.size() > MOST_DIGITS || column.scale() > mostPlaces
              ? "decimal(" + MOST_DIGITS + "," + mostPlaces + ")"
              : sized("decimal", column, "");
      case FLOAT -> "double";
      case TIME -> "time(6)";
      case DATETIME, DATETIMETZ -> "datetime(6)";
      case BINARY, BLOB ->
          table.indexes().stream()
                  .anyMatch(
                      index -> index.columns().contains(column.name()) && isSpatial(index, table))
              ? "geometry"
              : crowded
                  ? "longblob"
                  : sized(
                      "varbinary", column, indexed ? "varbinary(" + 4 * room + ")" : "longblob");
      case SMALLINT, INTEGER, BIGINT, BOOLEAN, DATE, JSON -> column.type().label();
    };
  }

  /** A column's share of the widest index that it is in. */
  private static int room(TableColumn column, Table table) {
    return INDEXED_CHARACTERS / Math.max(1, table.widestIndexOn(column.name()));
  }

  private static boolean isSpatial(Index index, Table table) {
    return index.kind() == Index.Kind.SPATIAL
        && index.columns().size() == 1
        && table
            .column(index.columns().get(0))
            .filter(column -> column.type() == ColumnType.BLOB && !column.nullable())
            .isPresent();
  }

  @Override
  public TableColumn stored(TableColumn column, Table table) {
    return column.typedAs(
        MariadbInspector.column(column.name(), bareType(column, table)).orElse(column));
  }

  @Override
  public Inspector inspector(Session session) {
    return new MariadbInspector(session);
  }

  @Override
  public Index expressible(Index index, Table table) {
    List<TableColumn> columns =
        index.columns().stream().map(name -> table.column(name).orElseThrow()).toList();
    // The columns of a fulltext index must have one collation.
    boolean words =
        index.kind() == Index.Kind.FULLTEXT
            && columns.stream().allMatch(column -> column.type().kind() == Type.Kind.TEXT)
            && columns.stream().map(column -> needsExactCollation(column, table)).distinct().count()
                == 1;
    return words || isSpatial(index, table)
        ? index.as(index.kind(), false)
        : super.expressible(index, table);
  }

  @Override
  public ForeignKey expressible(ForeignKey key) {
    return key.withActions(possible(key.onDelete()), possible(key.onUpdate()));
  }

  private static ForeignKey.Action possible(ForeignKey.Action action) {
    return action == ForeignKey.Action.SET_DEFAULT ? ForeignKey.Action.NO_ACTION : action;
  }

  @Override
  public boolean canNumber(TableColumn column, Table table) {
    return table.primaryKey().indexOf(column.name()) == 0;
  }

  @Override
  public boolean canRefer(TableColumn child, TableColumn parent) {
    return parent.valueType().isNumber()
        ? child.typeLabel().equals(parent.typeLabel())
        : super.canRefer(child, parent);
  }

  @Override
  public boolean foreignKeysBindColumns() {
    return true;
  }

  @Override
  public boolean namesIndexesPerTable() {
    return true;
  }

  @Override
  public List<String> createIndex(TableName name, Index index, Table table) {
    List<TableColumn> columns =
        index.columns().stream().map(column -> table.column(column).orElseThrow()).toList();
    boolean tooWide =
        index.kind() == Index.Kind.REGULAR
            && columns.stream()
                    .mapToLong(
                        column ->
                            column.type() == ColumnType.JSON ? Integer.MAX_VALUE : column.size())
                    .sum()
                > INDEXED_CHARACTERS;
    String body =
        columns.stream()
            .map(
                column ->
                    dialect.quote(column.name())
                        + (tooWide
                                && (column.type() == ColumnType.JSON
                                    || (column.type().hasLength()
                                        && column.size() > room(column, table)))
                            ? "(" + room(column, table) + ")"
                            : ""))
            .collect(joining(", ", "(", ")"));
    return List.of(
        createIndex(
            index.kind() == Index.Kind.REGULAR ? "" : index.kind() + " ", name, index, body));
  }

  @Override
  public String dropIndex(Table table, Index index, Survey live) {
    return super.dropIndex(table, index, live) + " ON " + dialect.quote(table.name());
  }

  @Override
  public String dropForeignKey(Table table, ForeignKey key) {
    return alterTable(table, List.of("DROP FOREIGN KEY " + dialect.quote(key.name())));
  }

  /** MODIFY forgets whatever it does not repeat. */
  @Override
  protected List<String> alterColumn(TableColumn from, TableColumn to, Table table, Survey live) {
    Survey.Spelling own = live.of(table).spelling(to.name());
    String type = from.typeLabel().equals(to.typeLabel()) ? own.type() : bareType(to, table);
    return List.of(
        "MODIFY COLUMN "
            + definition(
                to,
                type
                    + (own.collation().isEmpty() || to.type().kind() != Type.Kind.TEXT
                        ? ""
                        : " COLLATE " + own.collation()))
            + (own.comment().isEmpty() ? "" : " COMMENT " + literal(own.comment())));
  }

  @Override
  protected String identity() {
    return " AUTO_INCREMENT";
  }

  /** MySQL wants parentheses for the current date and time, and for a long type's default. */
  @Override
  protected String defaultOf(TableColumn column) {
    String plain = super.defaultOf(column);
    if (column.defaultsToNow()) {
      return column.type() == ColumnType.DATE
          ? "(CURRENT_DATE)"
          : column.type() == ColumnType.TIME ? "(CURRENT_TIME(6))" : "CURRENT_TIMESTAMP(6)";
    }
    return column.size() == 0
            && Set.of(Type.Kind.TEXT, Type.Kind.BYTES, Type.Kind.JSON)
                .contains(column.type().kind())
        ? "(" + plain + ")"
        : plain;
  }

  @Override
  protected String literal(Object value) {
    return super.literal(
            value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : value)
        .replace("\\", "\\\\");
  }

  @Override
  protected String tableOptions() {
    return " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4";
  }

  @Override
  public int longestName() {
    return 64;
  }
}
