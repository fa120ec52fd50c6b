package dev.sluice.pipelines.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.sluice.flow.step.Host;
import dev.sluice.flow.step.RunSettings;
import dev.sluice.io.file.Formats;
import dev.sluice.model.value.Texts;
import dev.sluice.pipelines.job.JobFile;
import dev.sluice.pipelines.job.Task;
import dev.sluice.pipelines.report.TextTable;
import dev.sluice.pipelines.run.Inspection;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
    name = "preview",
    description =
        "Show the first rows at each write of a job, or a file's layout and first rows. Changes"
            + " nothing.",
    footer = {
      "",
      "Examples:",
      "  sluice preview customers.yaml",
      "  sluice preview customers.xlsx --read sheet=2024"
    })
final class PreviewCommand extends Command {
  @CommandLine.Mixin JobArguments arguments = new JobArguments();
  @CommandLine.Mixin ReadFlags read = new ReadFlags();

  @Option(names = "--rows", paramLabel = "N", description = "How many rows to show; 10 by default.")
  int rows = 10;

  @Override
  int execute(Host host) throws IOException {
    JobFile file = isJob(host) ? arguments.load(host) : read.jobThatShows(arguments.file, host);
    for (Task task : file.tasks()) {
      if (task instanceof Task.Job job) {
        show(job, file, host);
      }
    }
    file.mistakes().throwIfAny();
    return Sluice.DONE;
  }

  /** XML may be either, and its root tells. */
  private boolean isJob(Host host) throws IOException {
    String name = arguments.file.toLowerCase(Locale.ROOT);
    if (!name.endsWith(".xml") || !Files.isRegularFile(host.resolve(arguments.file))) {
      return Formats.byExtension(name).isEmpty() && read.options.isEmpty();
    }
    try (InputStream in = Files.newInputStream(host.resolve(arguments.file))) {
      return Pattern.compile("<(extractor|loader|\\w+:include)\\b")
          .matcher(new String(in.readNBytes(1 << 16), ISO_8859_1))
          .find();
    }
  }

  private void show(Task.Job job, JobFile file, Host host) throws IOException {
    boolean writes = job.steps().stream().anyMatch(step -> step.kind().equals("write"));
    Inspection seen =
        Inspection.of(
            writes ? job : job.endingIn("end"),
            file.mistakes(),
            step -> step.kind().equals("write"),
            rows,
            true,
            host);
    PrintStream out = host.out();
    seen.detected()
        .forEach(
            (input, found) ->
                out.println(
                    input
                        + ": "
                        + found.entrySet().stream()
                            .map(
                                entry ->
                                    entry.getKey()
                                        + " '"
                                        + Texts.printable(entry.getValue(), 40)
                                        + "'")
                            .collect(joining(", "))));
    for (Inspection.Sample sample : seen.samples()) {
      List<List<String>> table =
          new ArrayList<>(
              List.of(
                  sample.schema().names(),
                  sample.schema().columns().stream()
                      .map(column -> column.type().toString())
                      .toList()));
      sample
          .rows()
          .forEach(
              row ->
                  table.add(
                      row.values().stream()
                          .map(value -> value == null ? "" : Texts.of(value))
                          .toList()));
      out.print(
          "\n"
              + (writes ? job.name() + ", " + sample.step().name() + ":\n" : "")
              + TextTable.of(table));
    }
    if (seen.rejected() > 0) {
      out.println("\n" + Texts.count(seen.rejected(), "row") + " rejected so far:");
    }
    seen.rejects().forEach(reject -> out.println("  " + Texts.printable(reject.toString(), 300)));
    if (job.steps().stream().anyMatch(step -> step.kind().matches("group|unique|set_context"))) {
      host.err()
          .println(
              "Totals and choices cover only the first "
                  + Texts.count(RunSettings.GLANCE_ROWS, "row")
                  + " of each input.");
    }
  }
}
