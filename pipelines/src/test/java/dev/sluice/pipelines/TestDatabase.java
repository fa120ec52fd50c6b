package dev.sluice.pipelines;

import com.google.common.collect.ImmutableList;
import dev.sluice.io.jdbc.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;

/** A new, empty database. Its SQL takes double quotes around names, whatever the kind. */
public record TestDatabase(Kind kind, String url, String jdbcUrl) {
  private static final AtomicInteger COUNT = new AtomicInteger();

  /** The kinds that tests run on. */
  public enum Kind {
    SQLITE,
    POSTGRESQL,
    MARIADB,
    MYSQL,
    H2
  }

  /** The kinds that have a dialect of their own. */
  public static final ImmutableList<Kind> BUILT_IN =
      ImmutableList.of(Kind.SQLITE, Kind.POSTGRESQL, Kind.MARIADB);

  static TestDatabase create(Kind kind, Path folder) {
    String name = "db" + COUNT.incrementAndGet();
    if (kind != Kind.SQLITE && kind != Kind.H2) {
      at(kind, kind == Kind.POSTGRESQL ? "postgres" : "", folder).sql("create database " + name);
    }
    return at(kind, name, folder);
  }

  private static TestDatabase at(Kind kind, String name, Path folder) {
    String h2 = "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";
    return switch (kind) {
      case SQLITE ->
          new TestDatabase(
              kind,
              "sqlite:" + folder.resolve(name),
              "jdbc:sqlite:" + folder.resolve(name) + "?busy_timeout=30000");
      case H2 -> new TestDatabase(kind, h2, h2);
      case POSTGRESQL ->
          new TestDatabase(
              kind,
              "postgresql://postgres@127.0.0.1:" + Servers.POSTGRESQL.get() + "/" + name,
              "jdbc:postgresql://127.0.0.1:"
                  + Servers.POSTGRESQL.get()
                  + "/"
                  + name
                  + "?user=postgres&ApplicationName=test");
      case MARIADB, MYSQL -> {
        int port = (kind == Kind.MYSQL ? Servers.MYSQL : Servers.MARIADB).get();
        String place = "127.0.0.1:" + port + "/" + name;
        yield new TestDatabase(
            kind,
            kind.name().toLowerCase(Locale.ROOT) + "://root@" + place,
            "jdbc:mariadb://"
                + place
                + "?user=root&sslMode=disable&allowMultiQueries=true&tinyInt1isBit=false&sessionVariables=sql_mode='ANSI_QUOTES,STRICT_ALL_TABLES'");
      }
    };
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl);
  }

  /** Runs statements that are separated by semicolons. */
  public void sql(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(script);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each row as its cells with a bar between them, and null as "null". */
  public List<String> query(String select) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      return Session.all(
          statement.executeQuery(select),
          row -> {
            StringJoiner cells = new StringJoiner("|");
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
              cells.add(row.getString(i));
            }
            return cells.toString();
          });
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Each column of each index of a table, as "index|place|column|direction", sorted. */
  public List<String> indexes(String table) {
    try (Connection connection = connect()) {
      return kind == Kind.SQLITE
          ? query(
              "select i.name, c.seqno, c.name, c.desc from pragma_index_list('"
                  + table
                  + "') i, pragma_index_xinfo(i.name) c where c.key order by 1, 2")
          : Session.all(
                  connection
                      .getMetaData()
                      .getIndexInfo(connection.getCatalog(), null, table, false, true),
                  row ->
                      String.join(
                          "|",
                          row.getString("INDEX_NAME"),
                          row.getString("ORDINAL_POSITION"),
                          row.getString("COLUMN_NAME"),
                          row.getString("ASC_OR_DESC")))
              .stream()
              .sorted()
              .toList();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public long count(String table) {
    return Long.parseLong(query("select count(*) from " + table).get(0));
  }
}
