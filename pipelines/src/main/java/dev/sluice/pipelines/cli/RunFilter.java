package dev.sluice.pipelines.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.flow.step.Host;
import dev.sluice.model.InvalidJob;
import dev.sluice.model.JobFailure;
import dev.sluice.pipelines.history.History;
import dev.sluice.pipelines.report.Report;
import dev.sluice.pipelines.report.Status;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The options that choose among past runs. */
final class RunFilter {
  private static final Pattern AGE = Pattern.compile("(\\d{1,6})([smhdw])");
  private static final Map<String, Long> SECONDS =
      Map.of("s", 1L, "m", 60L, "h", 3600L, "d", 86_400L, "w", 604_800L);

  @CommandLine.Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "Only those running, completed or failed.")
  @Nullable Status status;

  @CommandLine.Option(
      names = "--job",
      paramLabel = "NAME",
      description = "Only those with a job or job file of that name.")
  @Nullable String job;

  @CommandLine.Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Only those begun since a day (UTC), or an age such as 12h or 7d.")
  @Nullable String since;

  @CommandLine.Option(
      names = "--before",
      paramLabel = "WHEN",
      description = "Only those begun before that.")
  @Nullable String before;

  @CommandLine.Option(
      names = "--keep",
      paramLabel = "N",
      description = "Leave out the newest N of them, so that --prune keeps those.")
  @Nullable Integer keep;

  @CommandLine.Option(
      names = "--limit",
      paramLabel = "N",
      description = "Only the newest N of them.")
  @Nullable Integer limit;

  boolean isEmpty() {
    return Stream.of(status, job, since, before, keep, limit).allMatch(Objects::isNull);
  }

  /**
   * The newest first, each read only when its turn comes. A record that cannot be read is told of
   * and passed over.
   */
  Stream<Report> choose(History history, Host host) throws IOException {
    int skipped = requireNonNullElse(keep, 0);
    int most = requireNonNullElse(limit, Integer.MAX_VALUE);
    if (skipped < 0 || most < 0) {
      throw new InvalidJob("--keep and --limit must be at least 0");
    }
    Instant from = since == null ? Instant.MIN : moment("--since", since);
    Instant to = before == null ? Instant.MAX : moment("--before", before);
    return history.ids().stream()
        .flatMap(id -> load(history, id, host))
        .filter(run -> status == null || run.status() == status)
        .filter(
            run ->
                job == null
                    || run.file().equals(job)
                    || run.jobs().stream().anyMatch(each -> each.name().equals(job)))
        .filter(run -> !run.started().isBefore(from) && run.started().isBefore(to))
        .skip(skipped)
        .limit(most);
  }

  private static Stream<Report> load(History history, String id, Host host) {
    try {
      return Stream.of(history.load(id));
    } catch (IOException | JobFailure e) {
      host.err().println("passed over " + id + ": " + e.getMessage());
      return Stream.of();
    }
  }

  private static Instant moment(String option, String text) {
    Matcher age = AGE.matcher(text);
    try {
      return age.matches()
          ? Instant.now()
              .minusSeconds(
                  Long.parseLong(age.group(1)) * requireNonNull(SECONDS.get(age.group(2))))
          : text.contains("T")
              ? OffsetDateTime.parse(text).toInstant()
              : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (DateTimeException e) {
      throw new InvalidJob(
          option
              + " takes an age such as 12h or 7d, a day such as 2024-12-31 or a time such as"
              + " 2024-12-31T08:00Z, not '"
              + text
              + "'");
    }
  }
}
