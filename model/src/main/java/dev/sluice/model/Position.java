package dev.sluice.model;

import com.google.common.collect.ImmutableList;
import java.io.Serializable;
import java.util.List;

/**
 * Where a row came from, which is also its place in input order. It does not depend on how the
 * input was split.
 *
 * @param input the index of the file or query among the job's inputs
 * @param record grows with each record of that input
 * @param line the line or row number that people are shown
 * @param path an index for each step that made several rows of one
 */
public record Position(int input, long record, long line, List<Integer> path)
    implements Comparable<Position>, Serializable {

  public static Position ofLine(int input, long line) {
    return new Position(input, line, line, List.of());
  }

  public Position child(int index) {
    return new Position(
        input, record, line, ImmutableList.<Integer>builder().addAll(path).add(index).build());
  }

  @Override
  public int compareTo(Position other) {
    int order =
        input != other.input
            ? Integer.compare(input, other.input)
            : Long.compare(record, other.record);
    for (int i = 0; order == 0 && i < Math.min(path.size(), other.path.size()); i++) {
      order = Integer.compare(path.get(i), other.path.get(i));
    }
    return order != 0 ? order : Integer.compare(path.size(), other.path.size());
  }
}
