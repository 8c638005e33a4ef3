package io.hivesync.mysql.value;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;

/** Reads MySQL's JSON, which the binlog holds in binary form. MariaDB's is plain text and does not come here. */
final class JsonCodec implements ValueCodec {
    @Override
    public boolean matches(Field field) {
        return field.type() == FieldType.JSON;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return new JsonText(Bytes.take(row, length)).print();
    }

    @Override
    public String holds(String quotedName, Object value) {
        return ValueCodec.super.holds(select(quotedName), value);
    }

    // The driver gives no bytes for a column of the JSON type.
    @Override
    public String select(String quotedName) {
        return "CONVERT(" + quotedName + " USING utf8mb4)";
    }
}
