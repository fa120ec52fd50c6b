package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import dev.sluice.model.InvalidJob;
import picocli.CommandLine;

@CommandLine.Command(name = "convert")
final class ConvertCommand extends Command {
  @Override
  int execute(Host host) {
    throw new InvalidJob("convert is not available yet");
  }
}
