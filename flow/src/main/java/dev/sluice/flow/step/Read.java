package dev.sluice.flow.step;

/** A source in its place in a job. */
public record Read(StepInfo info, Source source) {}
