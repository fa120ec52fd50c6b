package dev.sluice.io.file;

import dev.sluice.flow.step.Binding;
import dev.sluice.model.Mistake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The files that one job reads and writes, kept apart. */
public final class JobFiles {
  private final Set<Path> read = new HashSet<>();
  private final Map<Path, FileTarget> written = new HashMap<>();

  void read(String name, Path path) {
    read.add(real(path));
    if (written.containsKey(real(path))) {
      throw clash(name);
    }
  }

  /** The target for a path, which only other sheets of a workbook may share. */
  FileTarget target(String name, Binding binding) {
    Path path = real(binding.host().resolve(name));
    if (read.contains(path)) {
      throw clash(name);
    }
    return written.computeIfAbsent(
        path, unused -> binding.join(new FileTarget(name, path, binding)));
  }

  private static Mistake clash(String name) {
    return new Mistake("the job both reads and writes " + name + "; write to another file");
  }

  /** Follows links, as far as the path exists. */
  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path parent = path.getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName());
    }
  }
}
