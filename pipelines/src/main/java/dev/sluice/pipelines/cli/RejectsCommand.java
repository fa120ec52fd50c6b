package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import dev.sluice.model.InvalidJob;
import dev.sluice.pipelines.history.History;
import dev.sluice.pipelines.history.MendingFiles;
import dev.sluice.pipelines.report.Report;
import dev.sluice.pipelines.report.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
    name = "rejects",
    description = "Give a run's rejected records back as files to mend and load.",
    footer = {"", "Example:", "  sluice rejects last --to mend"})
final class RejectsCommand extends Command {
  @CommandLine.Parameters(
      paramLabel = "ID",
      description = "A run's id, its beginning or end, or 'last'.")
  String id = "";

  @CommandLine.Option(
      names = "--to",
      required = true,
      paramLabel = "DIR",
      description = "The folder for the files.")
  String to = "";

  @Override
  int execute(Host host) throws IOException {
    History history = History.of(host);
    Report report = history.load(history.resolve(id));
    if (report.status() == Status.RUNNING) {
      throw new InvalidJob("the run " + report.id() + " has not ended yet");
    }
    List<Path> files = MendingFiles.export(history, report, host.resolve(to));
    files.forEach(file -> host.out().println(Path.of(to).resolve(file)));
    if (files.isEmpty()) {
      host.err().println("the run " + report.id() + " has no rejected records");
    }
    return Sluice.DONE;
  }
}
