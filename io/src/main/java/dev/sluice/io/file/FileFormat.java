package dev.sluice.io.file;

import dev.sluice.model.job.Options;
import java.util.List;
import java.util.function.Function;

/** A file format, and how the options for reading and writing it are parsed. */
public record FileFormat(
    String name,
    List<String> extensions,
    Function<Options, FormatReader> reader,
    Function<Options, FormatWriter> writer) {}
