package dev.sluice.model;

import java.util.List;

/**
 * The element of every pipeline: some rows in input order. No row of another batch in the same
 * collection falls between two of them, so batches can be put in order whole.
 */
public record RowBatch(List<Row> rows) {}
