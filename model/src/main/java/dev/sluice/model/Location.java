package dev.sluice.model;

import java.io.Serializable;

/** A line of a job file. */
public record Location(String file, int line) implements Serializable {
  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
