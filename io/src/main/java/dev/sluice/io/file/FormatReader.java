package dev.sluice.io.file;

import dev.sluice.model.Mistake;
import java.io.IOException;

/** Reads files of one format, as a job's options say. */
@FunctionalInterface
public interface FormatReader {
  /** Learns a file's columns and layout. Throws a {@link Mistake} that need not name the file. */
  OpenFile open(SourceFile file) throws IOException;
}
