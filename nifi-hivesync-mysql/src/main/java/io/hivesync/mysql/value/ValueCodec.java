package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.ColumnType;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/** Reads one column's values from row events and from SELECT. Both ways give equal objects for equal values. */
public interface ValueCodec {
    static ValueCodec of(SourceColumn column, Charsets charsets) throws SQLException {
        SourceType type = column.type();
        return switch (type.name()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "bit" -> new IntegerCodec(type);
            case "year" -> type.hasTwoDigitYears() ? new ShortYearCodec() : new IntegerCodec(type);
            case "decimal" -> new DecimalCodec(type.size(), type.scale());
            case "float", "double" -> new FloatCodec(type.is("float") ? FieldType.FLOAT : FieldType.DOUBLE);
            case "date", "datetime", "timestamp", "time" -> new TemporalCodec(type);
            case "enum", "set" -> new LabelCodec(column);
            case "json" -> new JsonCodec();
            case "uuid", "inet4", "inet6" -> new AddressCodec(type.name());
            default ->
                type.columnType() == ColumnType.TEXT
                        ? new TextCodec(type, charsets.decoder(type.charset()))
                        : new BinaryCodec(type.is("binary"), type.is("vector"), type.spatial());
        };
    }

    /** Tells whether a table map's field can be this column. */
    boolean matches(Field field);

    /** Adds to a field that {@link #matches} any detail that a table map leaves out. */
    default Field complete(Field field) {
        return field;
    }

    /** Reads a value that fills the buffer's next {@code length} bytes. */
    Object fromBinlog(ByteBuffer row, int length, Field field);

    /** Returns what {@link #select} would give for the binlog's value that fills the buffer. */
    default byte[] asSelected(ByteBuffer cell, Field field) {
        return printed(fromBinlog(cell, cell.remaining(), field));
    }

    private static byte[] printed(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        Object printed = value instanceof Boolean flag
                ? (Object) (flag ? 1 : 0)
                : value instanceof Float number ? (Object) number.doubleValue() : value;
        return printed.toString().getBytes(UTF_8);
    }

    /** Returns the expression to select. It gives a string, so that the driver converts nothing. */
    default String select(String quotedName) {
        return "CONCAT(" + quotedName + ")";
    }

    default Object fromSelect(byte[] selected) {
        return new String(selected, UTF_8);
    }

    /** Returns an SQL condition on the column that compares as its index does. */
    default String compare(String quotedName, char operator, byte[] selected) {
        return quotedName + operator + literal(selected);
    }

    /** Returns an SQL condition that holds for a decoded value, and for any that the server considers equal. */
    default String holds(String quotedName, Object value) {
        return compare(quotedName, '=', printed(value));
    }

    default String literal(byte[] selected) {
        return "_utf8mb4 " + Sql.hex(selected);
    }
}
