package dev.sluice.model.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.Locale;

/** The one spelling of each value as text. */
public final class Texts {
  private static final CharMatcher BLANK = CharMatcher.whitespace();

  private Texts() {}

  public static String of(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof Double floating) {
      double size = Math.abs(floating);
      return size == 0 || (size >= 1e-7 && size < 1e21)
          ? Numbers.toDecimal(floating).toPlainString()
          : NumberOutput.toString(floating, true);
    }
    if (value instanceof LocalDateTime timestamp) {
      return timestamp.toLocalDate() + "T" + of(timestamp.toLocalTime());
    }
    if (value instanceof LocalTime time) {
      return time.getNano() == 0 && time.getSecond() == 0 ? time + ":00" : time.toString();
    }
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    }
    return value instanceof JsonNode json ? Json.print(json) : value.toString();
  }

  /** Takes off white space of any kind, no-break spaces included. */
  public static String strip(String text) {
    return BLANK.trimFrom(text);
  }

  /** Orders by code point, which is also the order of UTF-8 bytes. */
  public static int compare(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return left.length() - right.length();
  }

  /** Users' text on one line, cut to a length, and with nothing that a terminal would obey. */
  public static String printable(String text, int longest) {
    String shown =
        text.codePointCount(0, text.length()) > longest
            ? text.substring(0, text.offsetByCodePoints(0, longest - 3)) + "..."
            : text;
    return CharMatcher.javaIsoControl()
        .replaceFrom(shown.replace("\n", "\\n").replace("\t", "\\t").replace("\r", "\\r"), '?');
  }

  /** As in "1 row" and "1,200 rows". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
