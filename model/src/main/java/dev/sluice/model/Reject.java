package dev.sluice.model;

/**
 * A row that a step turned away.
 *
 * @param row the row as it reached the step; it has no values if it could not be read
 */
public record Reject(int step, Row row, Cause cause) {}
