package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import dev.sluice.model.InvalidJob;
import picocli.CommandLine;

@CommandLine.Command(name = "schema")
final class SchemaCommand extends Command {
  @Override
  int execute(Host host) {
    throw new InvalidJob("schema is not available yet");
  }
}
