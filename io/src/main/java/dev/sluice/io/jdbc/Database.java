package dev.sluice.io.jdbc;

import com.google.common.base.Throwables;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.Prerequisites;
import dev.sluice.io.jdbc.sqlite.SqliteDialect;
import dev.sluice.model.JobFailure;
import dev.sluice.model.job.Environment;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A database and how to reach it. Its text form never holds a password.
 *
 * @param shown what people are told, and what tells one database from another
 * @param origin what is sent to workers in its place, if the job takes a part of the URL from
 *     {@code env.}
 */
public record Database(
    Dialect dialect,
    String jdbcUrl,
    Map<String, String> properties,
    String shown,
    @Nullable Origin origin)
    implements Serializable {

  /** A URL with gaps, which each process fills from its own environment. */
  record Origin(String url, Environment environment, String directory) implements Serializable {
    Database resolve() {
      Database found = DatabaseUrls.parse(environment.fill(url), Path.of(directory));
      return new Database(found.dialect, found.jdbcUrl, found.properties, found.shown, this);
    }

    private Object readResolve() {
      return resolve();
    }
  }

  public Database(Dialect dialect, String jdbcUrl, Map<String, String> properties, String shown) {
    this(dialect, jdbcUrl, properties, shown, null);
  }

  private Object writeReplace() {
    return origin == null ? this : origin;
  }

  /** Has the workers of a cluster try it before the job starts. */
  public void requireOnWorkers(Access access, Binding binding) {
    Prerequisites.of(binding)
        .add(
            (access == Access.READ ? "read " : "write ") + shown,
            () -> {
              if (access != Access.READ && dialect instanceof SqliteDialect) {
                throw new JobFailure(
                    "SQLite's locks do not hold between machines; use a database server, or run"
                        + " without a cluster");
              }
              try {
                open(Access.READ).close();
              } catch (SQLException e) {
                throw new JobFailure(explain(e));
              }
            });
  }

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
    String message = action + " " + shown + ": " + explain(e);
    // Flink logs the causes of a failure, and a driver's may quote a URL with its password.
    return Throwables.getStackTraceAsString(e).contains(jdbcUrl)
        ? new JobFailure(message)
        : new JobFailure(message, e);
  }

  @Override
  public String toString() {
    return shown;
  }
}
