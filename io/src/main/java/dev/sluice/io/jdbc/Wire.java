package dev.sluice.io.jdbc;

import dev.sluice.model.Type;
import dev.sluice.model.value.Texts;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** How a staged cell, which is text, is handed to a driver. */
public enum Wire {
  TEXT(Types.VARCHAR),
  LONG(Types.BIGINT),
  DECIMAL(Types.DECIMAL),
  DOUBLE(Types.DOUBLE),
  BOOLEAN(Types.BOOLEAN),
  BYTES(Types.VARBINARY),
  DATE(Types.DATE),
  TIME(Types.TIME),
  TIMESTAMP(Types.TIMESTAMP),
  INSTANT(Types.TIMESTAMP_WITH_TIMEZONE),
  /** Text whose type the server works out. */
  UNTYPED(Types.OTHER),
  /** For a column that holds any type: the first character says which. See {@link #tagged}. */
  TAGGED(Types.NULL);

  private final int sqlType;

  Wire(int sqlType) {
    this.sqlType = sqlType;
  }

  public static Wire of(Type type) {
    return switch (type.kind()) {
      case INT -> LONG;
      case DECIMAL -> DECIMAL;
      case DOUBLE -> DOUBLE;
      case BOOLEAN -> BOOLEAN;
      case BYTES -> BYTES;
      case DATE -> DATE;
      case TIME -> TIME;
      case TIMESTAMP -> TIMESTAMP;
      case TIMESTAMPTZ -> INSTANT;
      default -> TEXT;
    };
  }

  /** The cell for an integer, a double, bytes or text. */
  public static String tagged(Object value) {
    return value instanceof Double
        ? "r" + value
        : value instanceof Long || value instanceof Integer
            ? "i" + value
            : (value instanceof byte[] ? "b" : "t") + Texts.of(value);
  }

  public void bind(PreparedStatement statement, int index, @Nullable String cell)
      throws SQLException {
    if (cell == null) {
      statement.setNull(index, sqlType);
      return;
    }
    switch (this) {
      case TEXT -> statement.setString(index, cell);
      case LONG -> statement.setLong(index, Long.parseLong(cell));
      case DECIMAL -> statement.setBigDecimal(index, new BigDecimal(cell));
      case DOUBLE -> statement.setDouble(index, Double.parseDouble(cell));
      case BOOLEAN -> statement.setBoolean(index, Boolean.parseBoolean(cell));
      case BYTES -> statement.setBytes(index, HexFormat.of().parseHex(cell, 2, cell.length()));
      case DATE -> statement.setObject(index, LocalDate.parse(cell));
      case TIME -> statement.setObject(index, LocalTime.parse(cell));
      case TIMESTAMP -> statement.setObject(index, LocalDateTime.parse(cell));
      case INSTANT -> statement.setObject(index, OffsetDateTime.parse(cell));
      case UNTYPED -> statement.setObject(index, cell, Types.OTHER);
      case TAGGED ->
          (switch (cell.charAt(0)) {
                case 'i' -> LONG;
                case 'r' -> DOUBLE;
                case 'b' -> BYTES;
                default -> TEXT;
              })
              .bind(statement, index, cell.substring(1));
    }
  }

  /** The cell that would bind a stored value again, or null. */
  public @Nullable String read(ResultSet row, int index) throws SQLException {
    Object value =
        switch (this) {
          case TEXT, UNTYPED -> row.getString(index);
          case LONG -> row.getLong(index);
          case DECIMAL -> row.getBigDecimal(index);
          case DOUBLE -> row.getDouble(index);
          case BOOLEAN -> row.getBoolean(index);
          case BYTES -> row.getBytes(index);
          case DATE -> row.getObject(index, LocalDate.class);
          case TIME -> row.getObject(index, LocalTime.class);
          case TIMESTAMP -> row.getObject(index, LocalDateTime.class);
          case INSTANT -> row.getObject(index, OffsetDateTime.class);
          case TAGGED -> row.getObject(index);
        };
    return value == null || row.wasNull() ? null : this == TAGGED ? tagged(value) : Texts.of(value);
  }
}
