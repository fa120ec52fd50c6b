package dev.sluice.pipelines.cluster;

import static java.util.Objects.requireNonNull;

import dev.sluice.api.RowStep;
import dev.sluice.api.Values;
import java.io.File;
import java.io.IOException;
import java.util.Map;

/**
 * A user's step that signs in with its process id, and holds its rows until a second process has.
 */
public record Meeting(Map<String, String> args) implements RowStep {
  @Override
  public Values apply(Values row) throws IOException, InterruptedException {
    File folder = new File(args.get("folder"));
    new File(folder, String.valueOf(ProcessHandle.current().pid())).createNewFile();
    for (int wait = 0; requireNonNull(folder.list()).length < 2; wait++) {
      if (wait == 1200) {
        throw new IllegalStateException("no second worker came");
      }
      Thread.sleep(100);
    }
    return row;
  }
}
