package dev.sluice.pipelines.schema;

import com.google.common.collect.Iterables;
import dev.sluice.model.schema.ColumnType;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Index;
import dev.sluice.model.schema.Table;
import dev.sluice.model.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes schemas with every kind of column, index and key, and awkward names. */
final class RandomSchemas {
  private static final List<String> ODD =
      List.of("", "", " é", "\"q", "`b", "'s", ".x", "[y]", " a:b", "{{v}}");
  private static final List<String> TEXTS =
      List.of("", "plain", "it's", "a\\b", "NULL", "(x)", "two\nlines", "ñ \"q\"", "007");

  private final Random random;

  RandomSchemas(long seed) {
    random = new Random(seed);
  }

  DatabaseSchema next() {
    List<Table> tables = IntStream.rangeClosed(0, random.nextInt(4)).mapToObj(this::table).toList();
    return new DatabaseSchema(
        pick(List.of("", "shop")),
        tables.stream().map(table -> withReferences(table, tables)).toList(),
        extras());
  }

  private Table table(int number) {
    List<TableColumn> columns = new ArrayList<>();
    boolean identity = random.nextInt(3) == 0;
    for (int i = identity ? 1 : random.nextInt(3); i > 0; i--) {
      ColumnType type =
          pick(
              identity
                  ? List.of(ColumnType.INTEGER, ColumnType.BIGINT)
                  : List.of(
                      ColumnType.INTEGER, ColumnType.STRING, ColumnType.GUID, ColumnType.DATE));
      columns.add(
          new TableColumn(name("id", i), type, type.hasLength() ? 20 : 0, 0, false)
              .withIdentity(identity));
    }
    List<String> key = columns.stream().map(TableColumn::name).toList();
    IntStream.rangeClosed(0, random.nextInt(8)).mapToObj(this::column).forEach(columns::add);
    List<Index> indexes = new ArrayList<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      List<String> indexed =
          Stream.generate(() -> pick(columns))
              .limit(1L + random.nextInt(2))
              .filter(column -> column.type() != ColumnType.JSON)
              .map(TableColumn::name)
              .distinct()
              .toList();
      if (!indexed.isEmpty()) {
        indexes.add(
            new Index(
                name("ix" + number + "_", i),
                indexed,
                pick(List.of(Index.Kind.values())),
                random.nextInt(4) == 0,
                extras()));
      }
    }
    return new Table(
        name(pick(List.of("T", "t", "a_table_with_a_name_too_long_for_a_sheet_")), number),
        columns,
        key,
        indexes,
        List.of(),
        extras());
  }

  private TableColumn column(int number) {
    ColumnType type = pick(List.of(ColumnType.values()));
    int size =
        (type.hasLength() || type == ColumnType.DECIMAL) && random.nextInt(4) > 0
            ? 12 + random.nextInt(20)
            : 0;
    TableColumn column =
        new TableColumn(
            name("c", number),
            type,
            size,
            type == ColumnType.DECIMAL && size > 0 ? 2 + random.nextInt(3) : 0,
            random.nextBoolean(),
            Optional.empty(),
            false,
            extras());
    if (random.nextBoolean()) {
      return column;
    }
    return type.now().isPresent() && random.nextBoolean()
        ? column.withDefault(type.now())
        : column.defaultingTo(
            switch (type) {
              case STRING, TEXT -> pick(TEXTS);
              case GUID -> new UUID(random.nextLong(), random.nextLong()).toString();
              case SMALLINT, INTEGER, BIGINT -> String.valueOf(random.nextInt(200) - 100);
              case DECIMAL, FLOAT -> pick(List.of("0", "-1.25", "100.50"));
              case BOOLEAN -> String.valueOf(random.nextBoolean());
              case DATE -> "2024-02-29";
              case TIME -> "10:11:12";
              case DATETIME, DATETIMETZ -> "2024-02-29T10:11:12";
              case BINARY, BLOB -> "\\x4142";
              case JSON -> pick(List.of("[]", "{\"a\":1}"));
            });
  }

  private Table withReferences(Table table, List<Table> all) {
    List<TableColumn> columns = new ArrayList<>(table.columns());
    List<ForeignKey> keys = new ArrayList<>();
    for (Table parent : all) {
      if (!parent.primaryKey().isEmpty() && random.nextInt(3) == 0) {
        List<String> own = new ArrayList<>();
        for (String name : parent.primaryKey()) {
          TableColumn target = parent.column(name).orElseThrow();
          own.add(name("ref", columns.size()));
          columns.add(
              new TableColumn(Iterables.getLast(own), target.type(), target.size(), 0, true));
        }
        List<ForeignKey.Action> actions =
            List.of(
                ForeignKey.Action.RESTRICT, ForeignKey.Action.CASCADE, ForeignKey.Action.SET_NULL);
        keys.add(
            new ForeignKey(
                name("fk" + all.indexOf(table) + "_", keys.size()),
                own,
                parent.name(),
                parent.primaryKey(),
                pick(actions),
                pick(actions),
                extras()));
      }
    }
    return table.withColumns(columns).withForeignKeys(keys);
  }

  private String name(String stem, int number) {
    return stem + number + pick(ODD);
  }

  private Map<String, String> extras() {
    return random.nextInt(4) == 0
        ? Map.of("platform_options", "{\"engine\":[\"x\",1.50,null]}")
        : Map.of();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
