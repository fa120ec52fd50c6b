package dev.sluice.io.jdbc.postgres;

import dev.sluice.io.jdbc.Mark;
import dev.sluice.io.jdbc.Session;
import java.sql.SQLException;

/** Moves in one round trip where the driver's savepoints take two. */
record PostgresMark(Session session) implements Mark {
  static Mark set(Session session) throws SQLException {
    session.execute("SAVEPOINT sluice");
    return new PostgresMark(session);
  }

  @Override
  public void advance() throws SQLException {
    session.execute("RELEASE sluice; SAVEPOINT sluice");
  }

  @Override
  public void rollBack() throws SQLException {
    session.execute("ROLLBACK TO sluice");
  }

  @Override
  public void release() throws SQLException {
    session.execute("RELEASE sluice");
  }
}
