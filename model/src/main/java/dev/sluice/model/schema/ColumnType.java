package dev.sluice.model.schema;

import dev.sluice.model.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A column's type, in terms that every database can be told. */
public enum ColumnType {
  STRING(Type.Kind.TEXT),
  TEXT(Type.Kind.TEXT),
  GUID(Type.Kind.TEXT),
  SMALLINT(Type.Kind.INT),
  INTEGER(Type.Kind.INT),
  BIGINT(Type.Kind.INT),
  DECIMAL(Type.Kind.DECIMAL),
  FLOAT(Type.Kind.DOUBLE),
  BOOLEAN(Type.Kind.BOOLEAN),
  DATE(Type.Kind.DATE),
  TIME(Type.Kind.TIME),
  DATETIME(Type.Kind.TIMESTAMP),
  DATETIMETZ(Type.Kind.TIMESTAMPTZ),
  BINARY(Type.Kind.BYTES),
  BLOB(Type.Kind.BYTES),
  JSON(Type.Kind.JSON);

  private final Type.Kind kind;

  ColumnType(Type.Kind kind) {
    this.kind = kind;
  }

  /** The kind of the values that such a column holds. */
  public Type.Kind kind() {
    return kind;
  }

  /** The widest column type for a kind of value. */
  public static ColumnType holding(Type.Kind kind) {
    return Stream.of(values())
        .filter(type -> type.kind == kind && type != GUID)
        .reduce((narrower, wider) -> wider)
        .orElse(TEXT);
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The default that stands for the moment of the insert, if the type has one. */
  public Optional<String> now() {
    return switch (this) {
      case DATE -> Optional.of("CURRENT_DATE");
      case TIME -> Optional.of("CURRENT_TIME");
      case DATETIME, DATETIMETZ -> Optional.of("CURRENT_TIMESTAMP");
      default -> Optional.empty();
    };
  }

  /** Whether a column of this type can have a length. */
  public boolean hasLength() {
    return this == STRING || this == BINARY;
  }
}
