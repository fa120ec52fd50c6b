package dev.sluice.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;

/** Short, stable names for things that are too long, or too private, to keep. */
public final class Digests {
  private Digests() {}

  /** 64 hexadecimal digits. */
  public static String of(List<String> parts) {
    return Hashing.sha256()
        .hashString(
            parts.stream().map(part -> part.length() + ":" + part).collect(joining()), UTF_8)
        .toString();
  }

  public static String of(String... parts) {
    return of(List.of(parts));
  }

  /** For one thread that digests much. */
  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has it", e);
    }
  }
}
