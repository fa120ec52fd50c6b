package dev.sluice.pipelines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Throwaway database servers on loopback, started when first needed and stopped with the JVM. */
final class Servers {
  static final Supplier<Integer> POSTGRESQL = Suppliers.memoize(() -> start("postgresql"));
  static final Supplier<Integer> MARIADB = Suppliers.memoize(() -> start("mariadb"));

  static final Supplier<Integer> MYSQL = Suppliers.memoize(() -> start("mysql"));

  private Servers() {}

  /** The script prints the port once the server answers, and stops it when its input ends. */
  private static int start(String kind) {
    try {
      Process server =
          new ProcessBuilder(Trial.ROOT.resolve("scripts/database-server").toString(), kind)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
      return Integer.parseInt(
          requireNonNull(
              server.inputReader(UTF_8).readLine(),
              kind + " did not start; try scripts/database-server " + kind));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void stop(Process server) {
    try {
      server.getOutputStream().close();
      server.waitFor(20, TimeUnit.SECONDS);
    } catch (IOException | InterruptedException e) {
      server.destroy();
    }
  }
}
