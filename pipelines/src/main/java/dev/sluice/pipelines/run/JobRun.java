package dev.sluice.pipelines.run;

import com.google.common.collect.Lists;
import dev.sluice.flow.Notes;
import dev.sluice.flow.Parallel;
import dev.sluice.flow.RunContext;
import dev.sluice.flow.TooManyRejects;
import dev.sluice.flow.Worker;
import dev.sluice.flow.spill.WorkFolder;
import dev.sluice.flow.step.Binding;
import dev.sluice.flow.step.Participant;
import dev.sluice.pipelines.job.Task;
import dev.sluice.pipelines.progress.ProgressWatch;
import dev.sluice.pipelines.report.JobReport;
import dev.sluice.pipelines.report.RejectLog;
import dev.sluice.pipelines.report.Status;
import dev.sluice.pipelines.report.StepReport;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one job through its phases: check, prepare, run, settle, commit. */
final class JobRun implements AutoCloseable {
  private final Task.Job job;
  private final Binding binding;
  private final RunOptions options;
  private final WorkFolder work;
  private final Map<String, BigDecimal> seconds = new LinkedHashMap<>();
  private long phaseStart = System.nanoTime();
  private Notes notes = Notes.NONE;
  private String runner = "";
  private boolean touched;

  JobRun(Task.Job job, Binding binding, RunOptions options, WorkFolder work) {
    this.job = job;
    this.binding = binding;
    this.options = options;
    this.work = work;
    binding.useWorkFolder(work);
  }

  /** Whether the job got far enough to change anything. */
  boolean hasTouched() {
    return touched;
  }

  /** Does everything up to making the results visible. */
  void execute() throws IOException {
    try (ProgressWatch progress = new ProgressWatch(job.name(), work, binding.host().err())) {
      execute(progress);
    } catch (IOException | RuntimeException e) {
      binding.participants().forEach(Participant::recover);
      throw e;
    }
  }

  private void execute(ProgressWatch progress) throws IOException {
    BoundJob bound = BoundJob.of(job, binding);
    binding.mistakes().throwIfAny();
    if (bound.isIdle()) {
      bound.checkMayIdle();
      binding.remark("there was no input, so nothing was done");
      binding.participants().clear();
      return;
    }
    bound.checkRunner(options, work);
    forEach(Participant::claim);
    forEach(Participant::prepare);
    touched = true;
    runner = bound.usesFlink(options) ? "Flink" : "DirectRunner";
    endPhase("prepare");
    progress.reading(binding.inputs().bytes());
    RunContext context = binding.context(work);
    try {
      notes = Attempts.outlivingWorkers(options, each -> bound.runPipeline(each, context));
      endPhase("pipeline");
      progress.finishing();
      settle(bound, context);
    } catch (TooManyRejects e) {
      forEach(Participant::rewind);
      throw e;
    }
    forEach(Participant::commit);
    // Rows may go to the same terminal now.
    progress.close();
    forEach(Participant::publish);
    endPhase("commit");
  }

  private void settle(BoundJob bound, RunContext context) throws IOException {
    for (Participant.Phase phase : Participant.Phase.values()) {
      List<Participant> due =
          binding.participants().stream()
              .filter(participant -> participant.phase() == phase)
              .toList();
      for (List<Participant> some :
          Lists.partition(due, phase == Participant.Phase.FILES ? Integer.MAX_VALUE : 1)) {
        Notes before = notes;
        if (phase != Participant.Phase.LOGS) {
          before.throwFailure();
          job.settings().rejectLimit().check(before.rejected(), before.read());
        }
        Parallel.map(
                some, context.parallelism(), participant -> participant.settle(before, context))
            .forEach(more -> notes = notes.and(more));
      }
    }
    notes.throwFailure();
    bound.checkRejects(notes);
  }

  /** After the report is out: forgets the progress, and moves cursors. */
  void finish() throws IOException {
    forEach(Participant::finish);
  }

  Map<Path, Path> archive() {
    return binding.archive();
  }

  /** Adds the rejects to the file, and tells what the job came to. */
  JobReport report(Status status, Path rejects, Path mending) throws IOException {

    return new JobReport(
        job.name(),
        status,
        runner,
        job.steps().stream().map(step -> StepReport.of(step, notes)).toList(),
        binding.inputs().detected(),
        Stream.concat(binding.remarks().stream(), notes.remarks().stream()).toList(),
        seconds,
        RejectLog.append(
            rejects, Optional.of(mending), job.steps(), binding.inputs().all(), notes, work));
  }

  private void forEach(Worker<Participant> phase) throws IOException {
    for (Participant participant : binding.participants()) {
      phase.process(participant);
    }
  }

  private void endPhase(String name) {
    long now = System.nanoTime();
    seconds.put(name, BigDecimal.valueOf((now - phaseStart) / 1_000_000, 3));
    phaseStart = now;
  }

  @Override
  public void close() {
    binding.close();
  }
}
