package dev.sluice.io.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.UncheckedExecutionException;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.flow.Count;
import dev.sluice.flow.Note;
import dev.sluice.flow.Notes;
import dev.sluice.flow.Output;
import dev.sluice.flow.RejectLimit;
import dev.sluice.flow.Stage;
import dev.sluice.flow.TooManyRejects;
import dev.sluice.flow.Topic;
import dev.sluice.model.BadRow;
import dev.sluice.model.Cause;
import dev.sluice.model.Digests;
import dev.sluice.model.Row;
import dev.sluice.model.Schema;
import dev.sluice.model.bytes.ByteSink;
import dev.sluice.model.value.Json;
import java.io.Serializable;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests of an {@code http} step, a few at a time, and passes the rows on in their
 * order.
 *
 * @param template the URL, with gaps for what comes from the environment
 * @param into the reply's column, or -1
 */
record Requests(
    String template,
    Schema input,
    HttpStep.Method method,
    Endpoint endpoint,
    int width,
    int into,
    int concurrency,
    double rate)
    implements Serializable {
  private static final int MOST_REPLY_BYTES = 16 << 20;

  private record Pending(Row row, Future<Reply> reply) {}

  private record Reply(@Nullable Object value, int size) {}

  Stage<Notes> stage(Topic waiting, String runKey, RejectLimit limit) {
    return (out, context) ->
        notes -> {
          if (notes.failure().isPresent()) {
            return;
          }
          ExecutorService senders = Executors.newFixedThreadPool(concurrency);
          try {
            Sending sending = new Sending(runKey, senders, notes, limit, out);
            limit.check(notes.rejected(), notes.read());
            notes.forEachRow(waiting, context.work(), sending::send);
            sending.drainTo(0);
          } catch (TooManyRejects e) {
            out.note(new Note.Failure(e));
          } finally {
            senders.shutdownNow();
          }
        };
  }

  Row withReply(Row row, @Nullable Object reply) {
    @Nullable Object[] values = row.copyValues(width);
    if (into >= 0) {
      values[into] = reply;
    }
    return row.with(values);
  }

  private final class Sending {
    private final HttpClient client = endpoint.client();
    private final RowUrl url = RowUrl.bind(endpoint.environment().fill(template), input);
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final String runKey;
    private final ExecutorService senders;
    private final long read;
    private final RejectLimit limit;
    private final Output out;
    private long rejected;
    private long nextStart = System.nanoTime();

    Sending(String runKey, ExecutorService senders, Notes before, RejectLimit limit, Output out) {
      this.runKey = runKey;
      this.senders = senders;
      this.read = before.read();
      this.rejected = before.rejected();
      this.limit = limit;
      this.out = out;
    }

    void send(Row row) {
      out.count(Count.IN, 1);
      pending.add(new Pending(row, senders.submit(() -> ask(row))));
      drainTo(2 * (concurrency - 1));
    }

    void drainTo(int most) {
      while (pending.size() > most) {
        Pending first = pending.remove();
        try {
          Reply reply = requireNonNull(Futures.getUnchecked(first.reply()));
          out.count(Count.OUT, 1);
          out.emit(withReply(first.row(), reply.value()), reply.size());
        } catch (UncheckedExecutionException e) {
          if (!(e.getCause() instanceof BadRow reason)) {
            throw e;
          }
          out.reject(first.row(), reason);
          limit.check(++rejected, read);
        }
      }
    }

    private synchronized void keepRate() {
      if (rate > 0) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(nextStart - System.nanoTime()));
        nextStart = System.nanoTime() + (long) (1e9 / rate);
      }
    }

    private Reply ask(Row row) throws InterruptedException {
      URI address = url.of(row);
      String json = Json.print(Json.object(url.names(), row.values()));
      boolean hasBody =
          method == HttpStep.Method.POST
              || method == HttpStep.Method.PUT
              || method == HttpStep.Method.PATCH;
      HttpRequest.Builder request =
          HttpRequest.newBuilder(address)
              .method(
                  method.name(),
                  hasBody
                      ? HttpRequest.BodyPublishers.ofString(json)
                      : HttpRequest.BodyPublishers.noBody())
              .header(
                  "Idempotency-Key",
                  Digests.of(runKey, row.position().toString(), address.toString(), json)
                      .substring(0, 32));
      if (hasBody) {
        request.header("Content-Type", "application/json");
      }
      endpoint.headers().forEach(request::setHeader);
      try {
        return reply(endpoint.send(client, request.build(), info -> bounded(), this::keepRate));
      } catch (Endpoint.Failure e) {
        throw new BadRow(Cause.Code.HTTP, String.valueOf(e.getMessage()));
      }
    }

    /** JSON if it is that, or else text. */
    private Reply reply(HttpResponse<ByteSink> reply) {
      String text = new String(reply.body().array(), 0, reply.body().size(), UTF_8);
      if (reply.statusCode() >= 300) {
        throw new BadRow(
            Cause.Code.HTTP,
            ("HTTP " + reply.statusCode() + " " + endpoint.scrubbed(text)).strip());
      }
      if (into < 0 || text.isBlank()) {
        return new Reply(null, 0);
      }
      if (reply.body().size() > MOST_REPLY_BYTES) {
        throw new BadRow(Cause.Code.LIMIT, "the reply is past the limit of 16 MB");
      }
      try {
        return new Reply(Json.plain(Json.parse(text)), text.length());
      } catch (BadRow e) {
        if (reply.headers().firstValue("Content-Type").orElse("").contains("json")) {
          throw new BadRow(Cause.Code.HTTP, "the reply is not JSON: " + endpoint.scrubbed(text));
        }
        return new Reply(text, text.length());
      }
    }
  }

  /** Keeps a little more than the limit, and lets the rest go by. */
  private static HttpResponse.BodySubscriber<ByteSink> bounded() {
    ByteSink kept = new ByteSink();
    return HttpResponse.BodySubscribers.mapping(
        HttpResponse.BodySubscribers.ofByteArrayConsumer(
            piece -> piece.filter(bytes -> kept.size() <= MOST_REPLY_BYTES).ifPresent(kept::write)),
        unused -> kept);
  }
}
