package dev.sluice.pipelines.history;

import dev.sluice.model.InvalidJob;
import dev.sluice.pipelines.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Hands out the files in which a run keeps its rejected records. */
public final class MendingFiles {
  private MendingFiles() {}

  /** Copies them to a folder, and gives their paths within it. It overwrites nothing. */
  public static List<Path> export(History history, Report report, Path folder) throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new InvalidJob(folder + " is not a folder");
    }
    List<Path> kept = kept(history, report);
    List<Path> names = names(kept);
    for (int i = 0; i < kept.size(); i++) {
      Path target = folder.resolve(names.get(i));
      if (Files.exists(target)
          && !(Files.isRegularFile(target) && Files.mismatch(kept.get(i), target) < 0)) {
        throw new InvalidJob(target + " exists and holds something else; name another folder");
      }
    }
    for (int i = 0; i < kept.size(); i++) {
      Path target = folder.resolve(names.get(i));
      if (!Files.exists(target)) {
        FileUtils.copyFile(kept.get(i).toFile(), target.toFile(), /* preserveFileDate= */ false);
      }
    }
    return names;
  }

  /** Only of the jobs whose rejects the report has, as a killed one may have left half a file. */
  private static List<Path> kept(History history, Report report) throws IOException {
    List<Path> kept = new ArrayList<>();
    for (int job = 0; job < report.jobs().size(); job++) {
      Path folder = history.mending(report.id(), job);
      if (!report.jobs().get(job).causes().isEmpty() && Files.isDirectory(folder)) {
        try (Stream<Path> tree = Files.walk(folder)) {
          tree.filter(Files::isRegularFile).sorted().forEach(kept::add);
        }
      }
    }
    return kept;
  }

  /** The bare names if those differ, and else the paths from the folder that all have in common. */
  private static List<Path> names(List<Path> files) {
    List<Path> bare = files.stream().map(Path::getFileName).toList();
    if (Set.copyOf(bare).size() == files.size()) {
      return bare;
    }
    Path common =
        Stream.iterate(files.get(0), Path::getParent)
            .filter(folder -> files.stream().allMatch(file -> file.startsWith(folder)))
            .findFirst()
            .orElseThrow();
    return files.stream().map(common::relativize).toList();
  }
}
