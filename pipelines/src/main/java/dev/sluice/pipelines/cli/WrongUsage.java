package dev.sluice.pipelines.cli;

import dev.sluice.flow.step.Host;
import java.util.Comparator;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Tells of a command line that cannot be parsed. */
record WrongUsage(Host host) implements CommandLine.IParameterExceptionHandler {
  @Override
  public int handleParseException(CommandLine.ParameterException mistake, String[] arguments) {
    String message = String.valueOf(mistake.getMessage());
    // The longest first, as one may be a part of another.
    for (String argument :
        Stream.of(arguments).sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      message = message.replace(argument, shown(argument));
    }
    CommandLine command = mistake.getCommandLine();
    host.err().println("sluice: " + message);
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
    host.err().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return Sluice.INVALID;
  }

  /** Of an argument that was not understood, any user or value may be or hold a password. */
  static String shown(String argument) {
    return argument.replaceFirst("(?s)(:/*).*@", "$1***@").replaceFirst("(?s)=.*", "=***");
  }
}
