package dev.sluice.beam;

import static java.util.Objects.requireNonNull;

import dev.sluice.model.Column;
import dev.sluice.model.Type;
import dev.sluice.model.value.JavaValues;
import dev.sluice.model.value.Json;
import dev.sluice.model.value.Texts;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.logicaltypes.NanosInstant;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;
import org.apache.beam.sdk.values.Row;
import org.joda.time.ReadableInstant;
import org.jspecify.annotations.Nullable;

/** The way between Beam's rows and Sluice's. Arrays, maps and nested rows are JSON to Sluice. */
final class BeamRows {
  private BeamRows() {}

  static Column column(Schema.Field field) {
    Schema.FieldType type = field.getType();
    return new Column(
        field.getName(),
        switch (type.getTypeName()) {
          case BYTE, INT16, INT32, INT64 -> Type.INT;
          case DECIMAL -> Type.DECIMAL;
          case FLOAT, DOUBLE -> Type.DOUBLE;
          case STRING -> Type.TEXT;
          case DATETIME -> Type.TIMESTAMPTZ;
          case BOOLEAN -> Type.BOOLEAN;
          case BYTES -> Type.BYTES;
          case ARRAY, ITERABLE, MAP, ROW -> Type.JSON;
          case LOGICAL_TYPE -> logical(requireNonNull(type.getLogicalType()).getIdentifier());
        });
  }

  private static Type logical(String identifier) {
    return Map.of(
            SqlTypes.DATE.getIdentifier(),
            Type.DATE,
            SqlTypes.TIME.getIdentifier(),
            Type.TIME,
            SqlTypes.DATETIME.getIdentifier(),
            Type.TIMESTAMP,
            SqlTypes.TIMESTAMP.getIdentifier(),
            Type.TIMESTAMPTZ,
            NanosInstant.IDENTIFIER,
            Type.TIMESTAMPTZ)
        .getOrDefault(identifier, Type.ANY);
  }

  /** JSON, and a value whose type differs from row to row, become text. */
  static Schema.Field field(Column column) {
    return Schema.Field.nullable(
        column.name(),
        switch (column.type().kind()) {
          case INT -> Schema.FieldType.INT64;
          case DECIMAL -> Schema.FieldType.DECIMAL;
          case DOUBLE -> Schema.FieldType.DOUBLE;
          case BOOLEAN -> Schema.FieldType.BOOLEAN;
          case DATE -> Schema.FieldType.logicalType(SqlTypes.DATE);
          case TIME -> Schema.FieldType.logicalType(SqlTypes.TIME);
          case TIMESTAMP -> Schema.FieldType.logicalType(SqlTypes.DATETIME);
          case TIMESTAMPTZ -> Schema.FieldType.logicalType(new NanosInstant());
          case BYTES -> Schema.FieldType.BYTES;
          case TEXT, JSON, ANY, NULL -> Schema.FieldType.STRING;
        });
  }

  static @Nullable Object toBeam(@Nullable Object value, Type type) {
    return value != null && type.isLoose() ? Texts.of(value) : value;
  }

  static @Nullable Object[] values(Row row) {
    @Nullable Object[] values = new Object[row.getFieldCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = toSluice(row.getValue(i));
    }
    return values;
  }

  static @Nullable Object toSluice(@Nullable Object value) {
    if (value == null || value instanceof String || value instanceof Long) {
      return value;
    }
    if (value instanceof ReadableInstant instant) {
      return Instant.ofEpochMilli(instant.getMillis());
    }
    if (value instanceof Row nested) {
      return Json.object(nested.getSchema().getFieldNames(), Arrays.asList(values(nested)));
    }
    if (value instanceof Map<?, ?> map) {
      return Json.object(
          map.keySet().stream().map(String::valueOf).toList(),
          map.values().stream().map(BeamRows::toSluice).toList());
    }
    if (value instanceof Iterable<?> items) {
      return Json.NODES
          .arrayNode()
          .addAll(
              StreamSupport.stream(items.spliterator(), false)
                  .map(item -> Json.node(toSluice(item)))
                  .toList());
    }
    return JavaValues.toValue(value);
  }
}
