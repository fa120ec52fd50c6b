package dev.sluice.flow;

import java.io.Serializable;

/** Names the spills or facts of one kind from one step. */
public record Topic(int step, String name) implements Serializable {
  /** Every step's rejects, in input order. */
  public static final Topic REJECTS = new Topic(-1, "rejects");
}
