package dev.sluice.pipelines.job;

import dev.sluice.model.Digests;
import dev.sluice.model.Mistakes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that one command runs, parsed but not yet checked against any file or database.
 *
 * @param name the path of the file, as it was given
 * @param mistakes those found so far
 */
public record JobFile(String name, List<Task> tasks, Mistakes mistakes) {
  /** Changes whenever the text or the variables of any task do. */
  public String digest() {
    return Digests.of(tasks.stream().map(task -> task.settings().digest().get()).toList());
  }

  /** The variables, without credentials. */
  public Map<String, String> shownVariables() {
    Map<String, String> all = new TreeMap<>();
    tasks.forEach(task -> all.putAll(task.settings().variables().shown()));
    return all;
  }
}
