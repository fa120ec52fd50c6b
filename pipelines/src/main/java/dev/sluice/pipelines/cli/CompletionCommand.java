package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import picocli.AutoComplete;
import picocli.CommandLine;

@CommandLine.Command(
    name = "completion",
    description = "Print a script that completes commands and options in bash and zsh.",
    footer = {"", "Example:", "  source <(sluice completion)"})
final class CompletionCommand extends Command {
  @Override
  int execute(Host host) {
    host.out().print(AutoComplete.bash("sluice", Sluice.commandLine("")));
    return Sluice.DONE;
  }
}
