package dev.sluice.flow;

import java.io.IOException;

/** Handles elements one after the other. */
@FunctionalInterface
public interface Worker<T> {
  void process(T element) throws IOException;
}
