package dev.sluice.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The type of a column or expression. Only a decimal has a precision, and 0 leaves it open. */
public record Type(Kind kind, int precision, int scale) implements Serializable {
  public static final Type TEXT = of(Kind.TEXT);
  public static final Type INT = of(Kind.INT);
  public static final Type DECIMAL = of(Kind.DECIMAL);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type DATE = of(Kind.DATE);
  public static final Type TIME = of(Kind.TIME);
  public static final Type TIMESTAMP = of(Kind.TIMESTAMP);
  public static final Type TIMESTAMPTZ = of(Kind.TIMESTAMPTZ);
  public static final Type BYTES = of(Kind.BYTES);
  public static final Type JSON = of(Kind.JSON);
  public static final Type ANY = of(Kind.ANY);
  public static final Type NULL = of(Kind.NULL);

  /** The most digits that a decimal may have on either side of its point. */
  public static final int MAX_DIGITS = 1000;

  private static final Pattern SIZED =
      Pattern.compile("(?:decimal|numeric) ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\)");

  /** Each kind, with the Java class of its values. */
  public enum Kind {
    /** {@code String} */
    TEXT,
    /** {@code Long} */
    INT,
    /** {@code BigDecimal} */
    DECIMAL,
    /** {@code Double} */
    DOUBLE,
    /** {@code Boolean} */
    BOOLEAN,
    /** {@code LocalDate} */
    DATE,
    /** {@code LocalTime} */
    TIME,
    /** {@code LocalDateTime} */
    TIMESTAMP,
    /** {@code Instant} */
    TIMESTAMPTZ,
    /** {@code byte[]} */
    BYTES,
    /** {@code JsonNode} */
    JSON,
    /** Any of the above, differing from row to row, as with a value taken out of JSON. */
    ANY,
    /** Always null. */
    NULL
  }

  public static Type of(Kind kind) {
    return new Type(kind, 0, 0);
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale);
  }

  /** The type of a value that is not null. */
  public static Type ofValue(Object value) {
    if (value instanceof String) {
      return TEXT;
    }
    if (value instanceof Long) {
      return INT;
    }
    if (value instanceof BigDecimal) {
      return DECIMAL;
    }
    if (value instanceof Boolean) {
      return BOOLEAN;
    }
    if (value instanceof LocalDate) {
      return DATE;
    }
    if (value instanceof Double) {
      return DOUBLE;
    }
    if (value instanceof LocalDateTime) {
      return TIMESTAMP;
    }
    if (value instanceof Instant) {
      return TIMESTAMPTZ;
    }
    if (value instanceof LocalTime) {
      return TIME;
    }
    if (value instanceof byte[]) {
      return BYTES;
    }
    if (value instanceof JsonNode) {
      return JSON;
    }
    throw new IllegalArgumentException("a row cannot hold a " + value.getClass().getName());
  }

  /** Reads a type's name, Sluice's or PostgreSQL's. */
  public static Type parse(String spelling) {
    String name = spelling.strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    Matcher sized = SIZED.matcher(name);
    if (sized.matches()) {
      int precision = Integer.parseInt(sized.group(1));
      int scale = sized.group(2) == null ? 0 : Integer.parseInt(sized.group(2));
      if (precision < 1 || precision > MAX_DIGITS || scale > precision) {
        throw new Mistake(
            name + " needs a precision from 1 to " + MAX_DIGITS + " and a scale no larger");
      }
      return decimal(precision, scale);
    }
    return switch (name) {
      case "text", "varchar", "string" -> TEXT;
      case "int", "integer", "bigint", "smallint", "int4", "int8" -> INT;
      case "decimal", "numeric" -> DECIMAL;
      case "double", "double precision", "float", "float8" -> DOUBLE;
      case "boolean", "bool" -> BOOLEAN;
      case "date" -> DATE;
      case "time" -> TIME;
      case "timestamp", "datetime", "timestamp without time zone" -> TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> TIMESTAMPTZ;
      case "bytes", "bytea" -> BYTES;
      case "json", "jsonb" -> JSON;
      default ->
          throw Mistake.unknown(
              "type",
              spelling,
              List.of(
                  "text",
                  "int",
                  "decimal",
                  "double",
                  "boolean",
                  "date",
                  "time",
                  "timestamp",
                  "timestamptz",
                  "bytes",
                  "json"));
    };
  }

  public boolean isNumber() {
    return kind == Kind.INT || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
  }

  public boolean hasFraction() {
    return kind == Kind.DECIMAL || kind == Kind.DOUBLE;
  }

  /** Whether this is a date, with or without a time of day. */
  public boolean hasDate() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  /** Whether values of this type say only row by row what they can become. */
  public boolean isLoose() {
    return kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.ANY || kind == Kind.NULL;
  }

  /** Whether any value of this type could be converted to the other. */
  public boolean mayBecome(Type other) {
    return kind == other.kind
        || isLoose()
        || other.isLoose()
        || ((isNumber() || kind == Kind.BOOLEAN)
            && (other.isNumber() || other.kind == Kind.BOOLEAN))
        || (hasDate() && other.hasDate());
  }

  /** The narrowest type that holds the values of both without changing their meaning. */
  public Type unite(Type other) {
    if (equals(other) || other.kind == Kind.NULL) {
      return this;
    }
    if (kind == Kind.NULL) {
      return other;
    }
    if (isNumber() && other.isNumber()) {
      return DECIMAL;
    }
    boolean bothLocal =
        hasDate() && other.hasDate() && kind != Kind.TIMESTAMPTZ && other.kind != Kind.TIMESTAMPTZ;
    return bothLocal ? TIMESTAMP : ANY;
  }

  @Override
  public String toString() {
    return precision > 0
        ? "decimal(" + precision + "," + scale + ")"
        : kind.name().toLowerCase(Locale.ROOT);
  }
}
