package dev.sluice.io.jdbc.read;

import dev.sluice.flow.Output;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.Split;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.BoundSource;
import dev.sluice.flow.step.RunSettings;
import dev.sluice.flow.step.SpooledInput;
import dev.sluice.io.jdbc.Database;
import dev.sluice.io.jdbc.Session;
import dev.sluice.io.jdbc.sqlite.SqliteDialect;
import dev.sluice.model.BadRow;
import dev.sluice.model.Schema;
import java.io.File;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A table or query as a job's source. It goes beneath JdbcIO, which numbers no rows, fails on the
 * first value that it cannot map, and leaves null partition values out.
 */
final class BoundQuery implements BoundSource {
  private final Result result;
  private final Optional<Partitions> partitions;
  private final Optional<Cursor> cursor;
  private final SpooledInput input;
  private final boolean glance;

  BoundQuery(
      Result result, Optional<Partitions> partitions, Optional<Cursor> cursor, Binding binding) {
    this.result = result;
    this.partitions = partitions;
    this.cursor = cursor;
    this.input = new SpooledInput(result.name(), result.schema(), binding);
    this.glance = binding.run().glance();
    cursor.ifPresent(following -> following.watch(input));
  }

  @Override
  public Schema schema() {
    return result.schema();
  }

  @Override
  public OptionalLong bytes() {
    Database database = result.database();
    boolean bounded =
        database.dialect() instanceof SqliteDialect
            && result.query().sql().matches("SELECT \\* FROM \"[^\"]*\"");
    return bounded
        ? OptionalLong.of(
            SqliteDialect.file(database.jdbcUrl()).toFile().length()
                + new File(SqliteDialect.file(database.jdbcUrl()) + "-wal").length())
        : OptionalLong.empty();
  }

  @Override
  public List<Split> splits() throws IOException {
    try (Session session = result.open()) {
      Query rows = cursor.isPresent() ? cursor.get().narrow(session) : result.query();
      List<Partitions.Range> ranges =
          partitions.isPresent() && !glance
              ? partitions.get().cut(rows, session)
              : List.of(new Partitions.Range(rows, 0, 0));
      return ranges.stream()
          .<Split>map(
              range ->
                  new QuerySplit(result, range, input.tap(), glance ? RunSettings.GLANCE_ROWS : 0))
          .toList();
    } catch (SQLException e) {
      throw result.failure(e);
    }
  }

  private record QuerySplit(
      Result result, Partitions.Range range, SpooledInput.Tap tap, int mostRows) implements Split {
    private static final int FIRST_FETCH_ROWS = 16;
    private static final int FETCH_BYTES = 4 << 20;

    @Override
    public void read(Output out, RunContext context) throws IOException {
      // Only within a transaction does PostgreSQL's driver fetch a result in pieces.
      try (Session session = result.open();
          PreparedStatement statement = range.rows().prepare(session.transactional())) {
        statement.setFetchSize(FIRST_FETCH_ROWS);
        statement.setMaxRows(mostRows);
        ResultSet rows = statement.executeQuery();
        long widest = 1;
        for (long count = 1; rows.next(); count++) {
          int size = readRow(rows, range.firstRecord() + count, range.rowsBefore() + count, out);
          if (size > widest) {
            widest = 2L * size;
            rows.setFetchSize(
                (int) Math.max(1, Math.min(mostRows > 0 ? mostRows : 5000, FETCH_BYTES / widest)));
          }
        }
      } catch (SQLException e) {
        throw result.failure(e);
      }
    }

    private int readRow(ResultSet rows, long record, long line, Output out)
        throws SQLException, IOException {
      @Nullable Object[] values = new Object[result.columns().size()];
      BadRow first = null;
      for (int i = 0; i < values.length; i++) {
        try {
          values[i] = result.columns().get(i).getter().get(rows, i + 1);
        } catch (BadRow reason) {
          first = first != null ? first : reason.inColumn(result.labels().get(i));
        }
      }
      return tap.read(record, line, values, first, out);
    }
  }
}
