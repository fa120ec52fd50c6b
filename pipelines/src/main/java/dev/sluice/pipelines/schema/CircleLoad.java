package dev.sluice.pipelines.schema;

import dev.sluice.io.jdbc.schema.Circle;

/** How far this process has got with a {@link Circle}, which several jobs of a copy share. */
final class CircleLoad {
  private enum State {
    UNTOUCHED,
    OPEN,
    CLOSED
  }

  private final Circle circle;
  private State state = State.UNTOUCHED;
  private boolean tookBack;

  CircleLoad(Circle circle) {
    this.circle = circle;
  }

  Circle circle() {
    return circle;
  }

  /** Lifts the foreign keys, unless an earlier job has. */
  void open() {
    if (state == State.UNTOUCHED) {
      state = State.OPEN;
      circle.open();
    }
  }

  /** Puts the foreign keys back, unless an earlier job has. */
  void close() {
    if (state != State.CLOSED) {
      // If an earlier run did the loading, it may have taken rows back too.
      boolean resumed = state == State.UNTOUCHED;
      state = State.OPEN;
      tookBack = circle.close() || resumed;
      state = State.CLOSED;
    }
  }

  /** Whether closing may have taken rows back. */
  boolean tookBack() {
    return tookBack;
  }

  /** After a run: puts back the keys that a failure has left off, and tells whether all are on. */
  boolean tryToRestoreKeys() {
    return state != State.OPEN || circle.tryToRestoreKeys();
  }
}
