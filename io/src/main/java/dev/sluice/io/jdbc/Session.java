package dev.sluice.io.jdbc;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A connection, with short ways to run statements on it. */
public record Session(Connection connection, Dialect dialect) implements AutoCloseable {
  /** Makes something of the row that a result is at. */
  @FunctionalInterface
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public long update(String sql, Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return statement.executeUpdate();
    }
  }

  public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      return all(statement.executeQuery(), mapper);
    }
  }

  /** The first column, without its nulls. */
  public List<String> texts(String sql, Object... parameters) throws SQLException {
    return query(sql, row -> Optional.ofNullable(row.getString(1)), parameters).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** For a query of a schema, a name and a text. */
  public Map<TableName, String> textsByTable(String sql) throws SQLException {
    return ImmutableMap.copyOf(
        query(
            sql,
            row ->
                Map.entry(
                    new TableName(row.getString(1), row.getString(2)),
                    Strings.nullToEmpty(row.getString(3)))));
  }

  public long number(String sql, Object... parameters) throws SQLException {
    return query(sql, row -> row.getLong(1), parameters).get(0);
  }

  /** Reads and closes a result. */
  public static <T> List<T> all(ResultSet result, RowMapper<T> mapper) throws SQLException {
    try (result) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(mapper.map(result));
      }
      return rows;
    }
  }

  /** From now on, nothing is kept unless it is committed. */
  public Session transactional() throws SQLException {
    connection.setAutoCommit(false);
    return this;
  }

  public void commit() throws SQLException {
    connection.commit();
  }

  /** Rolls back and begins anew, also if the database has already ended the transaction. */
  public void restart() throws SQLException {
    try {
      connection.rollback();
    } catch (SQLException e) {
      if (dialect.classify(e) == Dialect.Trouble.PASSING) {
        throw e;
      }
      execute("BEGIN");
    }
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** Rolls back what was not committed. */
  @Override
  public void close() {
    try (connection) {
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
    } catch (SQLException e) {
      // The connection is gone, and its transaction with it.
    }
  }
}
