package dev.sluice.pipelines.report;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import org.jspecify.annotations.Nullable;

/** Adds a job's rejects, with their source records, to a run's rejects file. */
public final class RejectLog {
  private final List<StepInfo> steps;
  private final List<Input> inputs;
  private final Notes notes;
  private final WorkFolder work;
  private final Map<List<String>, JobReport.CauseCount> causes = new LinkedHashMap<>();
  private final Optional<Path> mending;
  private @Nullable RejectedRecords kept;
  private int input = -1;
  private Input.Records records = position -> "";

  private RejectLog(
      List<StepInfo> steps,
      List<Input> inputs,
      Notes notes,
      WorkFolder work,
      Optional<Path> mending) {
    this.mending = mending;
    this.steps = steps;
    this.inputs = inputs;
    this.notes = notes;
    this.work = work;
  }

  /** Gives the count for each cause. The records themselves go to the mending folder, if any. */
  public static List<JobReport.CauseCount> append(
      Path file,
      Optional<Path> mending,
      List<StepInfo> steps,
      List<Input> inputs,
      Notes notes,
      WorkFolder work)
      throws IOException {
    RejectLog log = new RejectLog(steps, inputs, notes, work, mending);
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                UTF_8))) {
      notes.forEachReject(work, reject -> out.write(log.record(reject).toLine()));
    } finally {
      log.leaveInput();
    }
    return log.causes.values().stream()
        .sorted(Comparator.comparingLong(JobReport.CauseCount::count).reversed())
        .toList();
  }

  private void leaveInput() throws IOException {
    try (Input.Records found = records;
        RejectedRecords unused = kept) {
      records = position -> "";
      kept = null;
    }
  }

  private RejectRecord record(Reject reject) throws IOException {
    Position position = reject.row().position();
    if (position.input() != input) {
      leaveInput();
      input = position.input();
      records = inputs.get(input).records(notes, work);
      kept =
          mending.isEmpty()
              ? null
              : new RejectedRecords(inputs.get(input).name(), records, mending.get(), work);
    }
    Cause cause = reject.cause();
    String step =
        steps.stream().filter(each -> each.id() == reject.step()).findFirst().orElseThrow().name();
    RejectRecord record =
        new RejectRecord(
            inputs.get(input).name(),
            position.line(),
            step,
            Optional.ofNullable(cause.column()),
            cause.code().label(),
            cause.message(),
            records.at(position));
    JobReport.CauseCount first = record.cause();
    causes.merge(
        first.key(),
        first,
        (known, more) ->
            new JobReport.CauseCount(
                step, known.column(), known.code(), known.example(), known.count() + 1));
    if (kept != null) {
      kept.add(position, record.raw());
    }
    return record;
  }
}
