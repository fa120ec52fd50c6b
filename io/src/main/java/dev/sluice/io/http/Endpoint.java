package dev.sluice.io.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.Prerequisites;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.model.JobFailure;
import dev.sluice.model.Mistake;
import dev.sluice.model.job.Environment;
import dev.sluice.model.job.Options;
import dev.sluice.model.job.Setting;
import dev.sluice.model.value.Texts;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * How to talk to a server: the headers, and the patience.
 *
 * @param templates the headers, often credentials, with gaps for what comes from the environment
 */
record Endpoint(
    Map<String, String> templates, Environment environment, int attempts, Duration timeout)
    implements Serializable {
  private static final Duration FIRST_WAIT = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  /** A request that has failed for good. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    Failure(String message) {
      super(message);
    }
  }

  static Endpoint parse(Options options) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (Setting header : options.read("headers", Setting::entries).orElse(List.of())) {
      header.variables().keepSecret(header.scalar().text());
      headers.put(
          header.name(),
          header.placed(
              () -> header.variables().fillWithGaps(header.scalar().text(), before -> false)));
      try {
        HttpRequest.newBuilder().header(header.name(), header.text());
      } catch (IllegalArgumentException e) {
        throw header.mistake(
            "the header '"
                + header.name()
                + "' cannot be set, or its value has a line break or another character that HTTP"
                + " forbids");
      }
    }
    return new Endpoint(
        headers,
        options.owner().variables().environment(),
        options.read("attempts", setting -> setting.atLeast(1)).orElse(3),
        Duration.ofSeconds(options.read("timeout", setting -> setting.atLeast(1)).orElse(60)));
  }

  /** No message may show their values. */
  Map<String, String> headers() {
    Map<String, String> headers = new LinkedHashMap<>();
    templates.forEach((name, template) -> headers.put(name, environment.fill(template)));
    return headers;
  }

  /** Has the workers of a cluster fill in the URL and the headers before the job starts. */
  void requireOnWorkers(String url, StepInfo step, Binding binding) {
    Prerequisites.of(binding)
        .add(
            "make the requests of '" + step.name() + "' (" + step.location() + ")",
            () -> {
              environment.fill(url);
              try {
                headers().forEach(HttpRequest.newBuilder()::header);
              } catch (IllegalArgumentException e) {
                throw new JobFailure(
                    "a value has a line break or another character that HTTP forbids");
              }
            });
  }

  /** Checks that a URL is one for the web. */
  static URI address(String url) {
    try {
      URI address = new URI(url);
      if (address.getHost() != null
          && address.getRawUserInfo() == null
          && String.valueOf(address.getScheme()).matches("https?")) {
        return address;
      }
    } catch (URISyntaxException e) {
      // The URL may hold a key, so the message below leaves it out.
    }
    throw new Mistake(
        "the URL must look like https://host/path, with no spaces; a password goes under headers");
  }

  /** Redirects are not followed by themselves, as they would take the headers along. */
  HttpClient client() {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(timeout)
        .build();
  }

  /**
   * Tries again after 429, 5xx and network errors. Gives any other reply; the gate is passed before
   * each attempt.
   */
  <T> HttpResponse<T> send(
      HttpClient client, HttpRequest request, HttpResponse.BodyHandler<T> body, Runnable gate)
      throws Failure, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      gate.run();
      Duration wait = FIRST_WAIT.multipliedBy(1L << Math.min(attempt - 1, 7));
      String problem;
      CompletableFuture<HttpResponse<T>> pending = client.sendAsync(request, body);
      try {
        HttpResponse<T> reply = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        if (reply.statusCode() != 429 && reply.statusCode() < 500) {
          return reply;
        }
        problem = "HTTP " + reply.statusCode();
        wait = reply.headers().firstValue("Retry-After").flatMap(Endpoint::retryAfter).orElse(wait);
      } catch (TimeoutException e) {
        pending.cancel(true);
        problem =
            "no reply from "
                + request.uri().getAuthority()
                + " within "
                + timeout.toSeconds()
                + " s";
      } catch (ExecutionException e) {
        Throwable cause = requireNonNullElse(e.getCause(), e);
        problem =
            "cannot reach "
                + request.uri().getAuthority()
                + " ("
                + requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName())
                + ")";
      }
      if (attempt == attempts || wait.compareTo(LONGEST_WAIT) > 0) {
        throw new Failure(problem + " after " + Texts.count(attempt, "attempt"));
      }
      Thread.sleep(Math.max(0, wait.toMillis()));
    }
  }

  private static Optional<Duration> retryAfter(String value) {
    try {
      return Optional.of(
          value.matches("\\d{1,9}")
              ? Duration.ofSeconds(Long.parseLong(value))
              : Duration.between(
                  Instant.now(), ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME)));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** A server's words, without any credential that it has sent back. */
  String scrubbed(String text) {
    String clean = text;
    for (String word : Splitter.on(' ').split(String.join(" ", headers().values()))) {
      clean = word.length() < 4 ? clean : clean.replace(word, "***");
    }
    return Texts.printable(clean, 200);
  }

  @Override
  public String toString() {
    return "headers " + templates.keySet();
  }
}
