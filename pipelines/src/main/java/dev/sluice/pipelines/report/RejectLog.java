package dev.sluice.pipelines.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.flow.Notes;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.flow.step.Input;
import dev.sluice.flow.step.StepInfo;
import dev.sluice.model.Cause;
import dev.sluice.model.Position;
import dev.sluice.model.Reject;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds a job's rejects, with their source records, to a run's rejects file. */
public final class RejectLog {
  private final List<StepInfo> steps;
  private final List<Input> inputs;
  private final Notes notes;
  private final WorkFolder work;
  private final Map<List<String>, JobReport.CauseCount> causes = new LinkedHashMap<>();
  private int input = -1;
  private Input.Records records = position -> "";

  private RejectLog(List<StepInfo> steps, List<Input> inputs, Notes notes, WorkFolder work) {
    this.steps = steps;
    this.inputs = inputs;
    this.notes = notes;
    this.work = work;
  }

  /** Gives the count for each cause. */
  public static List<JobReport.CauseCount> append(
      Path file, List<StepInfo> steps, List<Input> inputs, Notes notes, WorkFolder work)
      throws IOException {
    RejectLog log = new RejectLog(steps, inputs, notes, work);
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                UTF_8))) {
      notes.forEachReject(work, reject -> out.write(log.record(reject).toLine()));
    } finally {
      log.records.close();
    }
    return log.causes.values().stream()
        .sorted(Comparator.comparingLong(JobReport.CauseCount::count).reversed())
        .toList();
  }

  private RejectRecord record(Reject reject) throws IOException {
    Position position = reject.row().position();
    if (position.input() != input) {
      records.close();
      input = position.input();
      records = inputs.get(input).records(notes, work);
    }
    Cause cause = reject.cause();
    String step =
        steps.stream().filter(each -> each.id() == reject.step()).findFirst().orElseThrow().name();
    JobReport.CauseCount first =
        new JobReport.CauseCount(
            step, requireNonNullElse(cause.column(), ""), cause.code().label(), cause.message(), 1);
    // The names of the rules that failed are what tells one validation from another.
    String detail =
        cause.code() == Cause.Code.VALIDATION ? cause.message().replaceFirst("(?s) \\(.*", "") : "";
    causes.merge(
        List.of(step, first.column(), first.code(), detail),
        first,
        (known, more) ->
            new JobReport.CauseCount(
                step, known.column(), known.code(), known.example(), known.count() + 1));
    return new RejectRecord(
        inputs.get(input).name(),
        position.line(),
        step,
        Optional.ofNullable(cause.column()),
        first.code(),
        cause.message(),
        records.at(position));
  }
}
