package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import dev.sluice.pipelines.graph.JobGraph;
import dev.sluice.pipelines.job.JobFile;
import dev.sluice.pipelines.job.Task;
import java.io.PrintStream;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine;

@CommandLine.Command(
    name = "graph",
    description = "Print a job as a Mermaid flowchart. Opens no source.",
    footer = {"", "Example:", "  sluice graph customers.yaml"})
final class GraphCommand extends Command {
  private static final Pattern UNSAFE = Pattern.compile("[^\\p{L}\\p{N} _.,:/-]");

  @CommandLine.Mixin JobArguments arguments = new JobArguments();

  @Override
  int execute(Host host) {
    JobFile file = arguments.load(host);
    file.mistakes().throwIfAny();
    PrintStream out = host.out();
    out.println("flowchart TD");
    for (int index = 0; index < file.tasks().size(); index++) {
      Task task = file.tasks().get(index);
      String id = "job" + index;
      out.println("  subgraph " + id + "[" + label(task.name()) + "]");
      if (task instanceof Task.Job job) {
        print(job, id, out);
      } else {
        out.println("    " + id + "_0[\"sql\"]");
      }
      out.println("  end");
      if (index > 0) {
        out.println("  job" + (index - 1) + " --> " + id);
      }
    }
    return Sluice.DONE;
  }

  private static void print(Task.Job job, String id, PrintStream out) {
    List<JobGraph.Place> steps =
        job.steps().stream()
            .map(step -> new JobGraph.Place(step.name(), step.kind(), step.branch()))
            .toList();
    for (int i = 0; i < steps.size(); i++) {
      out.println("    " + id + "_" + i + "[" + label(steps.get(i).label()) + "]");
    }
    for (JobGraph.Edge edge : JobGraph.of(steps).edges()) {
      String arrow = edge.label().isEmpty() ? " --> " : " -->|" + label(edge.label()) + "| ";
      out.println("    " + id + "_" + edge.from() + arrow + id + "_" + edge.to());
    }
  }

  /** Anything that Mermaid could take for syntax or HTML becomes an entity. */
  private static String label(String text) {
    return '"'
        + UNSAFE.matcher(text).replaceAll(odd -> "#" + odd.group().codePointAt(0) + ";")
        + '"';
  }
}
