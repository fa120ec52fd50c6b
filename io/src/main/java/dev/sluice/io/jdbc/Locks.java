package dev.sluice.io.jdbc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.flow.PathLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The two ways to keep a second run from a table. Both end with the process that holds them. */
public final class Locks {
  private static final long CHECK_MILLIS = 500;

  private Locks() {}

  public static Optional<Dialect.Lock> onFile(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return PathLock.tryAcquire(file).map(lock -> lock::close);
  }

  /**
   * A lock that a query takes for its session, giving 1 or 0. It is taken again if the session is
   * lost.
   */
  public static Optional<Dialect.Lock> onServer(Database database, String query, String name)
      throws SQLException {
    ServerLock lock = new ServerLock(database, query, name);
    // The server may take a moment to notice that a killed run's connection is gone.
    for (int attempt = 0; attempt < 5; attempt++) {
      if (lock.take()) {
        Future<?> unused =
            lock.watch.scheduleWithFixedDelay(
                lock::renew, CHECK_MILLIS, CHECK_MILLIS, TimeUnit.MILLISECONDS);
        return Optional.of(lock);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
    lock.close();
    return Optional.empty();
  }

  private static final class ServerLock implements Dialect.Lock {
    private final Database database;
    private final String query;
    private final String name;
    private final ScheduledExecutorService watch =
        Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private @Nullable Session session;

    ServerLock(Database database, String query, String name) {
      this.database = database;
      this.query = query;
      this.name = name;
    }

    synchronized boolean take() throws SQLException {
      release();
      session = database.open(Database.Access.WRITE);
      boolean taken = session.number(query, name) == 1;
      if (!taken) {
        release();
      }
      return taken;
    }

    synchronized void renew() {
      try {
        if (!watch.isShutdown() && (session == null || !session.connection().isValid(10))) {
          take();
        }
      } catch (SQLException e) {
        // Until the server is back, the ledger alone keeps a second run from doubling rows.
      }
    }

    private void release() {
      if (session != null) {
        session.close();
      }
      session = null;
    }

    @Override
    public synchronized void close() {
      watch.shutdown();
      release();
    }
  }
}
