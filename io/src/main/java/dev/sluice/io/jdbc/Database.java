package dev.sluice.io.jdbc;

import dev.sluice.model.JobFailure;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/**
 * A database and how to reach it. Its text form never holds a password.
 *
 * @param shown what people are told, and what tells one database from another
 */
public record Database(
    Dialect dialect, String jdbcUrl, Map<String, String> properties, String shown)
    implements Serializable {

  /**
   * A connection in auto-commit mode. One for reading changes nothing, not even by creating a file.
   */
  public Session open(Access access) throws SQLException {
    Properties all = new Properties();
    all.putAll(properties);
    return new Session(dialect.connect(jdbcUrl, all, access), dialect);
  }

  /** What a connection is for. */
  public enum Access {
    READ,
    WRITE,
    /** The user's own statements, under the server's own settings. */
    SCRIPT
  }

  /** The database's own words, on one line, without the URL. */
  public String explain(SQLException e) {
    return dialect.explain(e).replace(jdbcUrl, shown).strip().replaceAll("\\s*\\n\\s*", "; ");
  }

  public JobFailure failure(String action, SQLException e) {
    return new JobFailure(action + " " + shown + ": " + explain(e), e);
  }

  @Override
  public String toString() {
    return shown;
  }
}
