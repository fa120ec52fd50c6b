package dev.sluice.pipelines.database;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands before a PostgreSQL server, and drops the connection in place of every second answer to a
 * commit.
 */
final class ForgetfulProxy implements AutoCloseable {
  private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger commits = new AtomicInteger();

  ForgetfulProxy(int serverPort) throws IOException {
    new Thread(
            () -> {
              try {
                while (true) {
                  Socket client = entrance.accept();
                  Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
                  new Thread(() -> pump(client, server, false)).start();
                  new Thread(() -> pump(server, client, true)).start();
                }
              } catch (IOException closed) {
                // The test is over.
              }
            })
        .start();
  }

  private void pump(Socket from, Socket to, boolean answers) {
    byte[] block = new byte[1 << 16];
    try (from;
        to) {
      for (int read = from.getInputStream().read(block);
          read > 0;
          read = from.getInputStream().read(block)) {
        if (answers
            && new String(block, 0, read, ISO_8859_1).contains("COMMIT\0")
            && commits.incrementAndGet() % 2 == 0) {
          return;
        }
        to.getOutputStream().write(block, 0, read);
      }
    } catch (IOException closed) {
      // The other direction has ended the connection.
    }
  }

  int port() {
    return entrance.getLocalPort();
  }

  int lostAnswers() {
    return commits.get() / 2;
  }

  @Override
  public void close() throws IOException {
    entrance.close();
  }
}
