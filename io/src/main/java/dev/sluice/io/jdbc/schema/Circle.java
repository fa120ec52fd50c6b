package dev.sluice.io.jdbc.schema;

import static java.util.stream.Collectors.joining;

import dev.sluice.io.jdbc.Database;
import dev.sluice.io.jdbc.Ddl;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.TableName;
import dev.sluice.io.jdbc.mariadb.MariadbDialect;
import dev.sluice.io.jdbc.sqlite.SqliteDialect;
import dev.sluice.model.Digests;
import dev.sluice.model.schema.DatabaseSchema;
import dev.sluice.model.schema.ForeignKey;
import dev.sluice.model.schema.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tables that refer to themselves or to each other, so that no order of rows satisfies their
 * foreign keys. They are loaded with those keys off. Then the rows that refer to nothing are taken
 * back, by a record of what the tables held before, and the keys go on again.
 *
 * <p>Opening and closing can be repeated, as a run that was killed will do.
 *
 * @param upserted those of the tables that are loaded by their key, and can have rows taken back
 */
public record Circle(Database database, List<Table> tables, List<Table> upserted) {
  /** Whether some tables that {@link DatabaseSchema#parentsFirst} has grouped are a circle. */
  public static boolean isFormedBy(List<Table> group) {
    return group.size() > 1
        || group.get(0).foreignKeys().stream()
            .anyMatch(key -> key.foreignTable().equals(group.get(0).name()));
  }

  /** The URL through which rows are to be written while the circle is open. */
  public String urlWhileOpen(String url) {
    return isSqlite()
        ? database.shown()
            + "?"
            + (url.contains("?") ? url.substring(url.indexOf('?') + 1) + "&" : "")
            + "foreign_keys=false"
        : url;
  }

  /** SQLite cannot drop a foreign key, but lets a connection ignore them all. */
  private boolean isSqlite() {
    return database.dialect() instanceof SqliteDialect;
  }

  private List<ForeignKey> keysOff(Table table) {
    return table.foreignKeys().stream()
        .filter(
            key ->
                isSqlite()
                    || tables.stream().anyMatch(member -> member.name().equals(key.foreignTable())))
        .toList();
  }

  public void open() {
    try (Session session = database.open(Database.Access.WRITE)) {
      Ddl ddl = session.dialect().ddl(session);
      session.transactional();
      for (Table table : tables) {
        if (upserted.contains(table) && !hasRecord(session, table)) {
          List<String> columns =
              Stream.concat(
                      table.rowKey().stream(),
                      keysOff(table).stream().flatMap(key -> key.columns().stream()))
                  .distinct()
                  .toList();
          session.execute(
              "CREATE TABLE "
                  + recordOf(table)
                  + " AS SELECT "
                  + session.dialect().quote(columns)
                  + " FROM "
                  + quoted(table.name()));
        }
        for (ForeignKey key : isSqlite() ? List.<ForeignKey>of() : keysOff(table)) {
          if (exists(session, table, key)) {
            session.execute(ddl.dropForeignKey(table, key));
          }
        }
      }
      session.commit();
    } catch (SQLException e) {
      throw database.failure("cannot lift the foreign keys of " + names() + " in", e);
    }
  }

  /**
   * Takes back what refers to nothing, puts the keys on, and tells whether it took anything back.
   */
  public boolean close() {
    Map<String, String> properties = new HashMap<>(database.properties());
    if (isSqlite()) {
      properties.put("foreign_keys", "false");
    }
    try (Session session =
        new Database(database.dialect(), database.jdbcUrl(), properties, database.shown())
            .open(Database.Access.WRITE)) {
      List<Table> recorded = new ArrayList<>();
      for (Table table : upserted) {
        if (hasRecord(session, table)) {
          recorded.add(table);
        }
      }
      session.transactional();
      long changed = 0;
      for (long deleted = 1; deleted > 0; changed += deleted) {
        deleted = 0;
        for (Table table : recorded) {
          for (ForeignKey key : keysOff(table)) {
            changed += restoreOldRows(session, table, key);
            deleted +=
                session.update(
                    "DELETE FROM "
                        + quoted(table.name())
                        + " WHERE "
                        + dangles(table, key)
                        + " AND NOT EXISTS (SELECT 1"
                        + fromRecord(table)
                        + ")");
          }
        }
      }
      addKeys(session);
      for (Table table : recorded) {
        session.execute("DROP TABLE " + recordOf(table));
      }
      session.commit();
      return changed > 0;
    } catch (SQLException e) {
      throw database.failure("cannot add the foreign keys of " + names() + " in", e);
    }
  }

  /** After a failure: puts the keys on if the rows allow it, and tells whether they did. */
  public boolean tryToRestoreKeys() {
    try (Session session = database.open(Database.Access.WRITE)) {
      addKeys(session);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  public String names() {
    return tables.stream().map(Table::name).collect(joining(", "));
  }

  private void addKeys(Session session) throws SQLException {
    for (Table table : isSqlite() ? List.<Table>of() : tables) {
      for (ForeignKey key : keysOff(table)) {
        if (!exists(session, table, key)) {
          session.execute(session.dialect().ddl(session).addForeignKey(table, key));
        }
      }
    }
  }

  private long restoreOldRows(Session session, Table table, ForeignKey key) throws SQLException {
    return session.update(
        "UPDATE "
            + quoted(table.name())
            + " SET "
            + key.columns().stream()
                .map(
                    column ->
                        quoted(column)
                            + " = (SELECT was."
                            + quoted(column)
                            + fromRecord(table)
                            + ")")
                .collect(joining(", "))
            + " WHERE "
            + dangles(table, key)
            + " AND EXISTS (SELECT 1"
            + fromRecord(table)
            + ")");
  }

  /** MySQL reads the table that it is changing only through a derived table. */
  private String dangles(Table table, ForeignKey key) {
    return key.columns().stream()
            .map(column -> quoted(column) + " IS NOT NULL AND ")
            .collect(joining())
        + "NOT EXISTS (SELECT 1 FROM (SELECT "
        + (database.dialect() instanceof MariadbDialect ? "DISTINCT " : "")
        + database.dialect().quote(key.foreignColumns())
        + " FROM "
        + quoted(key.foreignTable())
        + ") sluice_parent WHERE "
        + matches("sluice_parent", key.foreignColumns(), table, key.columns())
        + ")";
  }

  private String fromRecord(Table table) {
    return " FROM "
        + recordOf(table)
        + " was WHERE "
        + matches("was", table.rowKey(), table, table.rowKey());
  }

  private String matches(String alias, List<String> theirs, Table table, List<String> own) {
    return IntStream.range(0, own.size())
        .mapToObj(
            i ->
                alias
                    + "."
                    + quoted(theirs.get(i))
                    + " = "
                    + quoted(table.name())
                    + "."
                    + quoted(own.get(i)))
        .collect(joining(" AND "));
  }

  private boolean exists(Session session, Table table, ForeignKey key) throws SQLException {
    return session.number(
            "SELECT count(*) FROM information_schema.table_constraints WHERE constraint_type ="
                + " 'FOREIGN KEY' AND table_schema = "
                + (database.dialect() instanceof MariadbDialect ? "database()" : "current_schema()")
                + " AND table_name = ? AND constraint_name = ?",
            table.name(),
            key.name())
        > 0;
  }

  private static boolean hasRecord(Session session, Table table) throws SQLException {
    return new TableName("", recordOf(table))
        .among(session.dialect().tables(session, ""))
        .isPresent();
  }

  private static String recordOf(Table table) {
    return "sluice_before_" + Digests.of(table.name()).substring(0, 16);
  }

  private String quoted(String name) {
    return database.dialect().quote(name);
  }
}
