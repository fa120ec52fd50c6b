package dev.sluice.io.jdbc;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;

/** What is known of which values a column takes for one key. */
public enum KeyEquality {
  /** Just those that are spelled alike. */
  EXACT,
  /** The same among plain keys. */
  EXACT_IF_PLAIN,
  /** Among plain keys, just those that differ in case alone. */
  CASELESS_IF_PLAIN,
  UNKNOWN;

  private static final CharMatcher PRINTABLE_ASCII = CharMatcher.inRange(' ', '~');

  /**
   * Whether {@link #form} is right for a value. A plain key is printable ASCII that does not end in
   * a space.
   */
  public boolean covers(Object value) {
    return this == EXACT
        || (this != UNKNOWN
            && value instanceof String text
            && PRINTABLE_ASCII.matchesAllOf(text)
            && !text.endsWith(" "));
  }

  /** The form that equal keys share. */
  public Object form(Object value) {
    return this == CASELESS_IF_PLAIN ? Ascii.toLowerCase((String) value) : value;
  }
}
