package dev.sluice.io.jdbc;

import dev.sluice.model.BadRow;
import dev.sluice.model.Type;
import dev.sluice.model.value.Conversions;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** How one column of a query's result is read. */
public record ResultColumn(Type type, Getter getter) implements Serializable {
  /** Gives a value of the column's type, or throws {@link BadRow}. */
  @FunctionalInterface
  public interface Getter extends Serializable {
    @Nullable Object get(ResultSet row, int index) throws SQLException;
  }

  /** Reads the server's own text, which no driver has moved to the machine's time zone. */
  public static ResultColumn viaText(Type type) {
    return viaText(type, text -> Conversions.PLAIN.exact(text, type));
  }

  public static ResultColumn viaText(Type type, Parser parser) {
    return new ResultColumn(
        type,
        (row, index) -> {
          String text = row.getString(index);
          return text == null ? null : parser.parse(text);
        });
  }

  /** Makes a value of the server's text. */
  @FunctionalInterface
  public interface Parser extends Serializable {
    @Nullable Object parse(String text);
  }

  /** By the column's JDBC type. */
  public static ResultColumn standard(ResultSetMetaData result, int index) throws SQLException {
    Type type =
        typeOf(result.getColumnType(index), result.getPrecision(index), result.getScale(index));
    return switch (type.kind()) {
      case TEXT -> new ResultColumn(type, ResultSet::getString);
      case BYTES -> new ResultColumn(type, ResultSet::getBytes);
      case INT ->
          new ResultColumn(
              type,
              (row, at) -> {
                long value = row.getLong(at);
                return row.wasNull() ? null : value;
              });
      case DOUBLE -> viaText(type, Double::valueOf);
      default -> viaText(type);
    };
  }

  public static Type typeOf(int jdbcType, int precision, int scale) {
    return switch (jdbcType) {
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Type.INT;
      case Types.NUMERIC, Types.DECIMAL ->
          precision > 0 && precision <= Type.MAX_DIGITS && scale >= 0 && scale <= precision
              ? Type.decimal(precision, scale)
              : Type.DECIMAL;
      case Types.REAL, Types.FLOAT, Types.DOUBLE -> Type.DOUBLE;
      case Types.BOOLEAN, Types.BIT -> Type.BOOLEAN;
      case Types.DATE -> Type.DATE;
      case Types.TIME -> Type.TIME;
      case Types.TIMESTAMP -> Type.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Type.TIMESTAMPTZ;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.BYTES;
      default -> Type.TEXT;
    };
  }
}
