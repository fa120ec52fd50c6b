package dev.sluice.pipelines.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.stringContainsInOrder;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import dev.sluice.pipelines.Trial;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.junit.Rule;
import org.junit.Test;
import org.snakeyaml.engine.v2.api.LoadSettings;
import picocli.CommandLine;

/** Help, completion and the schema of job files. */
public class HelpTest {
  @Rule public final Trial trial = new Trial();

  @Test
  public void everyCommandHasHelpWithAnExample() throws IOException {
    for (CommandLine command : Sluice.commandLine("").getSubcommands().values()) {
      String name = command.getCommandName();
      assertThat(
          trial.sluice(0, name, "--help").out(),
          stringContainsInOrder("Usage: sluice " + name, "Example", "sluice " + name));
    }
  }

  @Test
  public void bashCompletesCommandsAndOptions() throws Exception {
    trial.file("completion", trial.sluice(0, "completion").out());
    trial.file(
        "try",
        """
        source completion
        offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"; _complete_sluice; echo "${COMPREPLY[@]}"; }
        offer sluice rej
        offer sluice run --from
        """);
    Process bash = new ProcessBuilder("bash", "try").directory(trial.getRoot()).start();
    assertThat(
        new String(bash.getInputStream().readAllBytes(), UTF_8), is("rejects\n--from-scratch\n"));
  }

  private JsonSchema schema() throws IOException {
    return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
        .getSchema(trial.sluice(0, "job-schema").out());
  }

  private static Set<ValidationMessage> faults(JsonSchema schema, String yaml) {
    return schema.validate(
        new ObjectMapper()
            .<JsonNode>valueToTree(
                new org.snakeyaml.engine.v2.api.Load(LoadSettings.builder().build())
                    .loadFromString(yaml)));
  }

  @Test
  public void theSchemaAdmitsTheExamplesAndTheManualsJobs() throws IOException {
    List<String> jobs = new ArrayList<>();
    for (File job :
        FileUtils.listFiles(Trial.ROOT.resolve("testdata").toFile(), new String[] {"yaml"}, true)) {
      if (job.getName().equals("job.yaml")) {
        jobs.add(Files.readString(job.toPath()));
      }
    }
    for (File page :
        FileUtils.listFiles(Trial.ROOT.resolve("docs").toFile(), new String[] {"md"}, true)) {
      Pattern.compile("(?s)```yaml\n(.*?)```")
          .matcher(Files.readString(page.toPath()))
          .results()
          .map(block -> block.group(1))
          .filter(block -> Pattern.compile("(?m)^(steps|jobs):").matcher(block).find())
          .forEach(jobs::add);
    }
    assertThat(jobs.size(), greaterThan(6));
    JsonSchema schema = schema();
    jobs.forEach(job -> assertThat(job, faults(schema, job), empty()));
  }

  @Test
  public void theSchemaKnowsEachStepsOptions() throws IOException {
    JsonSchema schema = schema();
    Map<String, String> rightAndWrong =
        Map.of(
            "read: {file: a.csv, delimiter: ';'}", "read: {file: a.csv, delimeter: ';'}",
            "read: {http: u, page: {param: p, start: 0}}",
                "read: {http: u, page: {param: p, start: -1}}",
            "read: {dates: {from: a, to: b, step: 1}}", "read: {dates: {from: a}}",
            "write: {db: d, table: t, mode: Mirror}", "write: {db: d, table: t, mode: merge}",
            "write: {db: d, table: t, batch_size: '{{n}}'}",
                "write: {db: d, table: t, batch_size: many}",
            "write: {java: a.B, args: {x: 1}}", "write: {java: a.B, table: t}",
            "lookup: {from: {db: d, query: q}, match: [a]}",
                "lookup: {from: {db: d, querry: q}, match: [a]}",
            "route: [{when: a, steps: [{log: x}]}]", "route: [{when: a, steps: [{logg: x}]}]",
            "explode: {column: a, keep_empty: yes}", "explode: {column: a, keep_empty: maybe}",
            "name: n, filter: a", "drop: a, filter: a");
    rightAndWrong.forEach(
        (right, wrong) -> {
          assertThat(right, faults(schema, "steps: [{" + right + "}]"), empty());
          assertThat(wrong, faults(schema, "steps: [{" + wrong + "}]"), not(empty()));
        });
  }
}
