package io.hivesync.mysql.binlog;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** How a column's values are laid out in row events. */
public enum FieldType {
    TINY(1, 0),
    SHORT(2, 0),
    LONG(3, 0),
    FLOAT(4, 1),
    DOUBLE(5, 1),
    OLD_TIMESTAMP(7, 0),
    LONGLONG(8, 0),
    INT24(9, 0),
    DATE(10, 0),
    OLD_TIME(11, 0),
    OLD_DATETIME(12, 0),
    YEAR(13, 0),
    VARCHAR(15, 2),
    BIT(16, 2),
    TIMESTAMP(17, 1),
    DATETIME(18, 1),
    TIME(19, 1),
    COMPRESSED_BLOB(140, 1),
    COMPRESSED_VARCHAR(141, 2),
    VECTOR(242, 1),
    JSON(245, 1),
    DECIMAL(246, 2),
    ENUM(247, 2),
    SET(248, 2),
    BLOB(252, 1),
    STRING(254, 2),
    GEOMETRY(255, 1);

    private static final Map<Integer, FieldType> BY_CODE =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(type -> type.code, type -> type));

    private final int code;
    private final int metadataLength;

    FieldType(int code, int metadataLength) {
        this.code = code;
        this.metadataLength = metadataLength;
    }

    static FieldType of(int code) {
        FieldType type = BY_CODE.get(code);
        if (type == null) {
            throw new IllegalArgumentException(
                    "the binlog holds a column of type " + code + ", which is not supported");
        }
        return type;
    }

    /** Tells whether this is a column that MariaDB declares COMPRESSED. */
    public boolean isCompressed() {
        return this != uncompressed();
    }

    /** Returns the type that the column would have without COMPRESSED. */
    public FieldType uncompressed() {
        return switch (this) {
            case COMPRESSED_BLOB -> BLOB;
            case COMPRESSED_VARCHAR -> VARCHAR;
            default -> this;
        };
    }

    int metadataLength() {
        return metadataLength;
    }
}
