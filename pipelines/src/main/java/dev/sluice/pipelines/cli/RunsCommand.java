package dev.sluice.pipelines.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    List<Report> runs =
        id != null ? List.of(history.load(history.resolve(id))) : filter.choose(history, host);
    if (html != null) {
      FileUtils.writeStringToFile(
          host.resolve(html).toFile(),
          RunPage.html(runs.get(0), history.rejects(runs.get(0).id())),
          UTF_8);
    }
    if (prune) {
      List<Report> ended = runs.stream().filter(run -> run.status() != Status.RUNNING).toList();
      for (Report run : ended) {
        history.delete(run.id());
      }
      host.out().println("deleted " + Texts.count(ended.size(), "run"));
    } else if (json) {
      host.out()
          .println(
              Json.print(
                  Json.NODES.arrayNode().addAll(runs.stream().map(Report::toJson).toList()), true));
    } else if (runs.isEmpty()) {
      host.err()
          .println("no runs" + (filter.isEmpty() ? "" : " like that") + " in " + history.folder());
    } else if (html == null) {
      host.out().print(id != null ? RunTables.steps(runs.get(0)) : RunTables.list(runs));
    }
    return Sluice.DONE;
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
