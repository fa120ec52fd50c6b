package dev.sluice.pipelines.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Which step's rows go to which, as a job's text or a run's report tells. */
public record JobGraph(List<Edge> edges) {
  /** A step's kind, and the branches that lead to it. */
  public record Place(String name, String kind, String branch) {
    /** The kind, after the author's name for the step if it has one. */
    public String label() {
      return name.matches("(.*/)?(" + kind + "|from)(#\\d+)?") ? kind : name + ": " + kind;
    }
  }

  /**
   * From the step with one index to that with another; the label names a branch that starts here.
   */
  public record Edge(int from, int to, String label) {}

  /** Takes the steps in the order of the job's text. */
  public static JobGraph of(List<Place> steps) {
    Tracer tracer = new Tracer(steps);
    tracer.chain("", List.of());
    return new JobGraph(tracer.edges);
  }

  private static final class Tracer {
    private final List<Place> steps;
    private final List<Edge> edges = new ArrayList<>();
    private int next;

    Tracer(List<Place> steps) {
      this.steps = steps;
    }

    /** Follows a chain from the steps that feed it, and gives those whose rows leave it. */
    List<Integer> chain(String branch, List<Integer> feeders) {
      List<Integer> ends = feeders;
      for (String label = branch.substring(branch.lastIndexOf('/') + 1);
          next < steps.size() && steps.get(next).branch().equals(branch);
          label = "") {
        int step = next++;
        for (int end : ends) {
          edges.add(new Edge(end, step, label));
        }
        if (steps.get(step).kind().equals("lookup")
            && next < steps.size()
            && steps.get(next).kind().equals("read")) {
          edges.add(new Edge(next++, step, ""));
        }
        List<Integer> branchEnds = new ArrayList<>();
        while (next < steps.size() && isBelow(steps.get(next).branch(), branch)) {
          branchEnds.addAll(chain(steps.get(next).branch(), List.of(step)));
        }
        String kind = steps.get(step).kind();
        ends =
            kind.equals("union") && !branchEnds.isEmpty()
                ? branchEnds
                : Stream.concat(
                        kind.equals("route") ? branchEnds.stream() : Stream.empty(),
                        Stream.of(step))
                    .toList();
      }
      return ends;
    }

    private static boolean isBelow(String inner, String outer) {
      return outer.isEmpty() ? !inner.isEmpty() : inner.startsWith(outer + "/");
    }
  }
}
