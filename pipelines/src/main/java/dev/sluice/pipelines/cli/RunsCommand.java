package dev.sluice.pipelines.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.flow.step.Host;
import dev.sluice.model.InvalidJob;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Texts;
import dev.sluice.pipelines.history.History;
import dev.sluice.pipelines.history.RunPage;
import dev.sluice.pipelines.history.RunTables;
import dev.sluice.pipelines.report.Report;
import dev.sluice.pipelines.report.Status;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
    name = "runs",
    description = "List past runs, show one, write its page, or prune old ones.",
    sortOptions = false,
    footer = {
      "",
      "Example:",
      "  sluice runs --status failed --since 7d",
      "  sluice runs last --html run.html",
      "  sluice runs --prune --before 90d"
    })
final class RunsCommand extends Command {
  @CommandLine.Parameters(
      arity = "0..1",
      paramLabel = "ID",
      description = "A run's id, its beginning or end, or 'last'.")
  @Nullable String id;

  @CommandLine.Mixin RunFilter filter = new RunFilter();

  @CommandLine.Option(
      names = "--json",
      description = "Print an array of reports, the newest first.")
  boolean json;

  @CommandLine.Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Write the run's page there.")
  @Nullable String html;

  @CommandLine.Option(
      names = "--prune",
      description = "Delete the run, or those that the filters choose, unless still running.")
  boolean prune;

  @Override
  int execute(Host host) throws IOException {
    checkUsage();
    History history = History.of(host);
    if (id == null) {
      handle(filter.choose(history, host).iterator(), history, host);
      return Sluice.DONE;
    }
    Report run = history.load(history.resolve(id));
    if (html != null) {
      FileUtils.writeStringToFile(
          host.resolve(html).toFile(), RunPage.html(run, history.rejects(run.id())), UTF_8);
    }
    if (prune || json) {
      handle(List.of(run).iterator(), history, host);
    } else if (html == null) {
      host.out().print(RunTables.steps(run));
    }
    return Sluice.DONE;
  }

  /** One at a time, as the reports of a long history do not fit the heap together. */
  private void handle(Iterator<Report> runs, History history, Host host) throws IOException {
    if (prune) {
      host.out().println("deleted " + Texts.count(deleteEnded(runs, history), "run"));
    } else if (json) {
      printJson(runs, host.out());
    } else if (runs.hasNext()) {
      host.out().print(RunTables.list(runs));
    } else {
      host.err()
          .println("no runs" + (filter.isEmpty() ? "" : " like that") + " in " + history.folder());
    }
  }

  private static int deleteEnded(Iterator<Report> runs, History history) throws IOException {
    int deleted = 0;
    while (runs.hasNext()) {
      Report run = runs.next();
      if (run.status() != Status.RUNNING) {
        history.delete(run.id());
        deleted++;
      }
    }
    return deleted;
  }

  private static void printJson(Iterator<Report> runs, PrintStream out) throws IOException {
    try (JsonGenerator array = Json.FACTORY.createGenerator(out).useDefaultPrettyPrinter()) {
      array.writeStartArray();
      while (runs.hasNext()) {
        Json.write(runs.next().toJson(), array);
      }
      array.writeEndArray();
    }
    out.println();
  }

  private void checkUsage() {
    if (html != null && id == null) {
      throw new InvalidJob("--html needs a run's id, or 'last'");
    }
    if (id != null && !filter.isEmpty()) {
      throw new InvalidJob("give either a run's id or filters");
    }
    if (prune && id == null && filter.isEmpty()) {
      throw new InvalidJob(
          "--prune needs a run's id or a filter, such as --before 90d or --keep 100");
    }
  }
}
