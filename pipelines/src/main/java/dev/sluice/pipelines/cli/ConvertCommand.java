package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import dev.sluice.model.Location;
import dev.sluice.model.Mistakes;
import dev.sluice.model.job.Node;
import dev.sluice.model.job.Variables;
import dev.sluice.pipelines.xml.XmlNodes;
import dev.sluice.pipelines.yaml.YamlText;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
    name = "convert",
    description =
        "Print a BiSight XML job file as YAML, with its includes in place. Variables stay"
            + " variables, but for those that decide the columns or steps: give these as"
            + " name=value.",
    footer = {"", "Example:", "  sluice convert jobs.xml > jobs.yaml"})
final class ConvertCommand extends Command {
  @CommandLine.Mixin JobArguments arguments = new JobArguments();

  @Override
  int execute(Host host) {
    Variables variables = new Variables(arguments.variables(), host.environment());
    Mistakes mistakes = new Mistakes();
    Optional<Node> job =
        mistakes.attempt(
            new Location(arguments.file, 0),
            () -> XmlNodes.read(arguments.file, host, variables, mistakes));
    mistakes.throwIfAny();
    host.out().print(YamlText.of(job.orElseThrow()));
    return Sluice.DONE;
  }
}
