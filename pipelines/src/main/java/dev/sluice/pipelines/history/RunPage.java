package dev.sluice.pipelines.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import dev.sluice.model.value.Texts;
import dev.sluice.pipelines.report.JobReport;
import dev.sluice.pipelines.report.RejectRecord;
import dev.sluice.pipelines.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A run as one HTML page that loads nothing and runs no script. */
public final class RunPage {
  private static final int SAMPLES = 5;
  private static final int LONGEST_TEXT = 400;

  private record Page(
      Report run,
      String status,
      String started,
      String took,
      String read,
      String rejected,
      boolean hasRejects,
      List<String> variables,
      String error,
      List<Section> sections) {}

  private record Section(
      JobReport job,
      String outcome,
      boolean hasSteps,
      Drawing drawing,
      List<String> header,
      List<List<String>> rows,
      List<Timing> timings,
      List<Group> causes,
      List<String> notes) {}

  private record Timing(String phase, String seconds, long percent) {}

  private record Group(JobReport.CauseCount cause, String count, List<Sample> samples) {}

  private record Sample(String place, String message, String raw) {}

  private RunPage() {}

  public static String html(Report run, Path rejects) throws IOException {
    List<Section> sections = new ArrayList<>();
    try (Stream<RejectRecord> all = RejectRecord.in(rejects)) {
      Iterator<RejectRecord> rest = all.iterator();
      for (JobReport job : run.jobs()) {
        List<List<String>> counts = RunTables.counts(job);
        sections.add(
            new Section(
                job,
                job.status().label(),
                !job.steps().isEmpty(),
                Drawing.of(job.steps()),
                counts.get(0),
                counts.subList(1, counts.size()),
                timings(job),
                causes(job, rest),
                RunTables.notes(job)));
      }
    }
    Page page =
        new Page(
            run,
            RunTables.status(run),
            RunTables.started(run),
            RunTables.took(run),
            RunTables.number(run.read()),
            RunTables.number(run.rejected()),
            run.rejected() > 0,
            run.variables().entrySet().stream().map(Object::toString).toList(),
            run.error().orElse(""),
            sections);
    return Mustache.compiler()
        .emptyStringIsFalse(true)
        .compile(
            Resources.toString(Resources.getResource(RunPage.class, "run.html.mustache"), UTF_8))
        .execute(page);
  }

  private static List<Timing> timings(JobReport job) {
    double total = job.totalSeconds().doubleValue();
    return job.seconds().entrySet().stream()
        .map(
            phase ->
                new Timing(
                    phase.getKey(),
                    String.format(Locale.ROOT, "%,.2f s", phase.getValue()),
                    Math.round(100 * phase.getValue().doubleValue() / total)))
        .toList();
  }

  /** Takes the job's rejects, which come next in the run's file. */
  private static List<Group> causes(JobReport job, Iterator<RejectRecord> rejects) {
    Map<List<String>, Group> groups = new LinkedHashMap<>();
    job.causes()
        .forEach(
            cause ->
                groups.put(
                    cause.key(),
                    new Group(cause, RunTables.number(cause.count()), new ArrayList<>())));
    for (long left = job.causes().stream().mapToLong(JobReport.CauseCount::count).sum();
        left > 0 && rejects.hasNext();
        left--) {
      RejectRecord reject = rejects.next();
      Group group = groups.get(reject.cause().key());
      if (group != null && group.samples().size() < SAMPLES) {
        group
            .samples()
            .add(
                new Sample(
                    reject.source() + ":" + reject.line(),
                    Texts.printable(reject.message(), LONGEST_TEXT),
                    Texts.printable(reject.raw(), LONGEST_TEXT)));
      }
    }
    return List.copyOf(groups.values());
  }
}
