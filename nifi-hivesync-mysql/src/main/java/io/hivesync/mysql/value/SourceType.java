package io.hivesync.mysql.value;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, in the terms of the source's catalog.
 *
 * @param name the catalog's DATA_TYPE
 * @param size the digits of a decimal or of a FLOAT(m,d), the bits of a BIT, the 2 of a YEAR(2), or the length of a
 *     CHAR or BINARY kind; else 0
 * @param scale the digits after the point, of a number or a time
 * @param charset empty for all but text
 * @param collation empty too where only DDL has told of the column
 * @param labels of an ENUM or SET, with null for one that is not yet known
 */
public record SourceType(
        String name,
        boolean unsigned,
        int size,
        int scale,
        String charset,
        String collation,
        List<@Nullable String> labels) {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
    private static final Map<String, Long> LARGE_BYTES =
            Map.of("tiny", 0xffL, "", 0xffffL, "medium", 0xff_ffffL, "long", 0xffff_ffffL);

    public boolean is(String... names) {
        return Arrays.asList(names).contains(name);
    }

    /** Tells whether the types are equal apart from the collation, which changes no value. */
    public boolean isLike(SourceType other) {
        return equals(new SourceType(
                other.name, other.unsigned, other.size, other.scale, other.charset, collation, other.labels));
    }

    public SourceType withLabels(List<@Nullable String> others) {
        return new SourceType(name, unsigned, size, scale, charset, collation, others);
    }

    /** Returns the bits of one of the five integer types, and 0 for any other type. */
    public int integerBits() {
        return INTEGER_BITS.getOrDefault(name, 0);
    }

    /** Returns the bytes that a TEXT or BLOB type holds, and 0 for any other type. */
    public long largeBytes() {
        return name.endsWith("text") || name.endsWith("blob")
                ? LARGE_BYTES.getOrDefault(name.substring(0, name.length() - 4), 0L)
                : 0;
    }

    /** Returns the name of the smallest "text" or "blob" type that holds so many bytes. */
    public static String largeName(String kind, long bytes) {
        return Stream.of("tiny", "", "medium")
                        .filter(size -> bytes <= requireNonNull(LARGE_BYTES.get(size)))
                        .findFirst()
                        .orElse("long")
                + kind;
    }

    /** Throws an {@link IllegalArgumentException} for a type that is not supported. */
    public ColumnType columnType() {
        return switch (name) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> signedOf(integerBits() + (unsigned ? 1 : 0));
            case "bit" -> size == 1 ? ColumnType.BOOLEAN : signedOf(size + 1);
            case "year" -> ColumnType.SMALLINT;
            case "decimal" -> ColumnType.DECIMAL;
            case "float" -> ColumnType.FLOAT;
            case "double" -> ColumnType.DOUBLE;
            case "date" -> ColumnType.DATE;
            case "datetime" -> ColumnType.DATETIME;
            case "timestamp" -> ColumnType.TIMESTAMP;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> ColumnType.TEXT;
            case "enum", "set", "json", "time", "uuid", "inet4", "inet6" -> ColumnType.TEXT;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector" -> ColumnType.BINARY;
            case "geometry", "point", "linestring", "polygon", "geometrycollection" -> ColumnType.BINARY;
            case "multipoint", "multilinestring", "multipolygon" -> ColumnType.BINARY;
            default ->
                throw new IllegalArgumentException("it has a column of the type " + name + ", which is not supported");
        };
    }

    /** Tells whether different bytes of this type can read as the same text. In YEAR(2), 1955 and 2055 both read 55. */
    public boolean textCanBeAmbiguous() {
        return hasTwoDigitYears()
                || hasAmbiguousLabels()
                || (labels.isEmpty() && !charset.isEmpty() && !charset.startsWith("utf8") && !charset.equals("latin1"));
    }

    /**
     * Tells whether two of its numbers read alike. The number 0, which a wrong value gets outside strict mode, reads as
     * the empty label.
     */
    public boolean hasAmbiguousLabels() {
        List<String> known = labels.stream().filter(Objects::nonNull).toList();
        return known.contains("") || Set.copyOf(known).size() < known.size();
    }

    public boolean spatial() {
        return name.matches("geometry.*|(multi)?(point|linestring|polygon)");
    }

    public boolean hasTwoDigitYears() {
        return is("year") && size == 2;
    }

    /**
     * Tells whether the same stored bytes read alike in both types. A foreign key joins columns by those bytes, and the
     * server allows one between two ENUMs with different labels, or between an ENUM and an integer.
     */
    public boolean storesLike(SourceType other) {
        boolean bothText = is("char", "varchar") && other.is("char", "varchar");
        boolean bothBytes = is("binary", "varbinary") && other.is("binary", "varbinary");

        boolean sameLayout = name.equals(other.name) && size == other.size && scale == other.scale;
        return bothText || bothBytes || (sameLayout && labels.equals(other.labels) && !hasAmbiguousLabels());
    }

    private static ColumnType signedOf(int bits) {
        if (bits <= Byte.SIZE) {
            return ColumnType.TINYINT;
        }
        if (bits <= Short.SIZE) {
            return ColumnType.SMALLINT;
        }
        if (bits <= Integer.SIZE) {
            return ColumnType.INT;
        }
        return bits <= Long.SIZE ? ColumnType.BIGINT : ColumnType.DECIMAL;
    }
}
