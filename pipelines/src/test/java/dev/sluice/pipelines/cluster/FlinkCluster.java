package dev.sluice.pipelines.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import dev.sluice.model.value.Json;
import dev.sluice.pipelines.Trial;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The cluster of {@code scripts/flink-cluster}, in a folder of its own. */
final class FlinkCluster implements AutoCloseable {
  static final String SCRIPT = Trial.ROOT.resolve("scripts/flink-cluster").toString();

  private final Path folder;
  private final String address;
  private final HttpClient client = HttpClient.newHttpClient();
  private final Thread onExit = new Thread(this::stop);

  FlinkCluster(Path folder, Map<String, String> environment, String... options) throws IOException {
    this.folder = Files.createDirectories(folder);
    Runtime.getRuntime().addShutdownHook(onExit);
    Shell shell = shell(folder).with(environment);
    address =
        shell
            .run(0, ObjectArrays.concat(new String[] {SCRIPT, "start"}, options, String.class))
            .out()
            .strip();
  }

  /**
   * Where the script knows this cluster. The JVMs are short-lived, and so spared the slow compiler.
   */
  Shell shell(Path directory) {
    return new Shell(
        directory,
        Map.of(
            "FLINK_CLUSTER_DIR", folder.toString(),
            "JVM_ARGS", "-XX:TieredStopAtLevel=1",
            "JAVA_OPTS", "-XX:TieredStopAtLevel=1"));
  }

  String address() {
    return address;
  }

  long pid(String name) throws IOException {
    return Long.parseLong(Files.readString(folder.resolve(name + ".pid")).strip());
  }

  /** The names of the task managers that have a running task. */
  Set<String> busyWorkers() throws IOException, InterruptedException {
    Set<String> busy = new HashSet<>();
    for (String job : jobs()) {
      for (JsonNode vertex : page(job).path("vertices")) {
        if (vertex.path("tasks").path("RUNNING").asInt() > 0) {
          for (JsonNode task :
              page(job + "/vertices/" + vertex.path("id").asText()).path("subtasks")) {
            if (task.path("status").asText().equals("RUNNING")) {
              busy.add(task.path("taskmanager-id").asText());
            }
          }
        }
      }
    }
    return busy;
  }

  /** All logs, and the pages on the cluster and its jobs. */
  String allThatItShows() throws IOException, InterruptedException {
    StringBuilder text = new StringBuilder();
    for (File log : requireNonNull(folder.resolve("log").toFile().listFiles())) {
      text.append(Files.readString(log.toPath(), ISO_8859_1));
    }
    text.append(page("jobmanager/config")).append(page("jobmanager/environment"));
    for (String job : jobs()) {
      for (String part :
          List.of("", "/config", "/plan", "/exceptions", "/accumulators", "/jobmanager/config")) {
        text.append(page(job + part));
      }
    }
    return text.toString();
  }

  private List<String> jobs() throws IOException, InterruptedException {
    return page("jobs").findValuesAsText("id").stream().map(id -> "jobs/" + id).toList();
  }

  private JsonNode page(String path) throws IOException, InterruptedException {
    return Json.parse(
        client
            .send(
                HttpRequest.newBuilder(URI.create("http://" + address + "/" + path)).build(),
                HttpResponse.BodyHandlers.ofString())
            .body());
  }

  private void stop() {
    shell(folder).run(0, SCRIPT, "stop");
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onExit);
    stop();
  }
}
