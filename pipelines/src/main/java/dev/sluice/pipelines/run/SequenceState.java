package dev.sluice.pipelines.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.sluice.flow.StateFile;
import dev.sluice.flow.step.Host;
import dev.sluice.flow.step.Read;
import dev.sluice.io.jdbc.DatabaseUrls;
import dev.sluice.io.jdbc.read.DatabaseSource;
import dev.sluice.io.jdbc.write.TableWrite;
import dev.sluice.model.Digests;
import dev.sluice.model.Mistake;
import dev.sluice.model.value.Json;
import dev.sluice.pipelines.history.History;
import dev.sluice.pipelines.job.JobFile;
import dev.sluice.pipelines.job.Task;
import dev.sluice.pipelines.report.JobReport;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which jobs of a sequence an unfinished run has completed, so that the next can go on after them.
 */
final class SequenceState {
  private static final int FORMAT = 1;

  private final JobFile file;
  private final Host host;
  private final StateFile state;
  private final ArrayNode done = Json.NODES.arrayNode();
  private final Supplier<String> digest;

  SequenceState(JobFile file, Host host) {
    this.file = file;
    this.host = host;
    String text = text(host.resolve(file.name()));
    String variables = file.shownVariables().toString();
    this.digest = Suppliers.memoize(() -> Digests.of(text, variables, file.digest()));
    this.state =
        new StateFile(
            host.home()
                .resolve("sequences")
                .resolve(
                    Digests.of(host.resolve(file.name()).toString()).substring(0, 32) + ".json"),
            FORMAT);
  }

  /**
   * Takes over the completed jobs and their rejects, unless anything that they depend on has
   * changed.
   */
  List<JobReport> resume(String run, Path rejects) throws IOException {
    JsonNode earlier = state.read().orElse(NullNode.instance);
    JsonNode jobs = earlier.path("done");
    boolean same = earlier.path("digest").asText().equals(digest.get());
    for (int i = 0; same && i < jobs.size(); i++) {
      same = jobs.get(i).path("inputs").asText().equals(stamp(file.tasks().get(i)));
    }
    if (!same) {
      if (!jobs.isEmpty()) {
        host.err()
            .println(
                "starting "
                    + file.name()
                    + " over: it, its variables or the input of a completed job changed after the"
                    + " last run failed");
      }
      forget();
      return List.of();
    }
    jobs.forEach(done::add);
    History.of(host).copyMending(earlier.path("run").asText(), run, jobs.size());
    Path theirs = History.of(host).rejects(earlier.path("run").asText());
    if (Files.exists(theirs)) {
      try (FileChannel copy =
          FileChannel.open(
              Files.copy(theirs, rejects, StandardCopyOption.REPLACE_EXISTING),
              StandardOpenOption.WRITE)) {
        copy.truncate(earlier.path("reject_bytes").asLong());
      }
    }
    return jobs.valueStream().map(job -> JobReport.fromJson(job.path("report"))).toList();
  }

  /** For a run that starts over: whatever becomes of it, no later one may skip its jobs. */
  void forget() throws IOException {
    state.delete();
  }

  /**
   * Notes that the next job is complete. Once all are, moves their files to their archives and
   * forgets them.
   */
  void complete(JobReport report, Map<Path, Path> archive, String run, Path rejects)
      throws IOException {
    Task task = file.tasks().get(done.size());
    ObjectNode entry = done.addObject();
    entry.set("report", report.toJson());
    ObjectNode moves = entry.putObject("archive");
    archive.forEach((from, folder) -> moves.put(from.toString(), folder.toString()));
    if (done.size() < file.tasks().size()) {
      entry.put("inputs", stamp(task));
      state.write(
          Json.NODES
              .objectNode()
              .put("digest", digest.get())
              .put("run", run)
              .put("reject_bytes", rejects.toFile().length())
              .set("done", done));
      return;
    }
    state.delete();
    for (JsonNode job : done) {
      for (Map.Entry<String, JsonNode> move : job.path("archive").properties()) {
        archive(Path.of(move.getKey()), Path.of(move.getValue().asText()));
      }
    }
  }

  /** A file of the same name in the archive is kept: the newcomer gets a number. */
  private static void archive(Path file, Path folder) throws IOException {
    String name = file.getFileName().toString();
    Path target = folder.resolve(name);
    for (int copy = 2; Files.exists(target); copy++) {
      target = folder.resolve(name.replaceFirst("(\\.[^.]+(\\.gz)?)?$", "-" + copy + "$1"));
    }
    if (Files.exists(file)) {
      Files.createDirectories(folder);
      Files.move(file, target);
    }
  }

  /**
   * What a task read and where it wrote: the same name may since have come to mean another
   * database.
   */
  private String stamp(Task task) throws IOException {
    List<String> stamps = new ArrayList<>();
    for (Read read : task instanceof Task.Job job ? job.reads() : List.<Read>of()) {
      stamps.add(read.source().stamp(host));
    }
    databases(task).forEach(db -> stamps.add(place(db, task)));
    return Digests.of(stamps);
  }

  private String place(String db, Task task) {
    try {
      return DatabaseUrls.resolve(db, task.settings().connections(), host).shown();
    } catch (Mistake e) {
      // The task says so when it is run again.
      return "";
    }
  }

  private static Stream<String> databases(Task task) {
    if (!(task instanceof Task.Job job)) {
      return Stream.of(((Task.Sql) task).script().db());
    }
    return Stream.concat(
        job.reads().stream()
            .flatMap(
                read ->
                    read.source() instanceof DatabaseSource source
                        ? Stream.of(source.db())
                        : Stream.empty()),
        job.chain()
            .allLinks()
            .flatMap(
                link ->
                    link.step() instanceof TableWrite write
                        ? Stream.of(write.db())
                        : Stream.empty()));
  }

  /** Empty for a job that a program built, or one that came through a pipe. */
  private static String text(Path file) {
    try {
      return Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
    } catch (IOException e) {
      return "";
    }
  }
}
