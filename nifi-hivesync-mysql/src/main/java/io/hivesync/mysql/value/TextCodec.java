package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;

/** Reads text in any character set. Copies select its stored bytes, so that one decoder serves both ways of reading. */
record TextCodec(SourceType column, TextDecoder decoder) implements ValueCodec {

    @Override
    public boolean matches(Field field) {
        return field.type().uncompressed()
                == switch (column.name()) {
                    case "char" -> FieldType.STRING;
                    case "varchar" -> FieldType.VARCHAR;
                    default -> FieldType.BLOB;
                };
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        if (field.type().isCompressed()) {
            return fromSelect(Bytes.compressedValue(row, length));
        }
        return decoder.decode(row.array(), row.arrayOffset() + row.position(), length);
    }

    @Override
    public byte[] asSelected(ByteBuffer cell, Field field) {
        return Bytes.take(cell, cell.remaining());
    }

    @Override
    public String select(String quotedName) {
        return "CONVERT(" + quotedName + " USING binary)";
    }

    @Override
    public String holds(String quotedName, Object value) {
        return quotedName + " = _utf8mb4 " + Sql.hex(((String) value).getBytes(UTF_8));
    }

    @Override
    public Object fromSelect(byte[] selected) {
        return decoder.decode(selected, 0, selected.length);
    }

    @Override
    public String literal(byte[] selected) {
        String collation = column.collation().isEmpty() ? "" : " COLLATE " + Sql.quote(column.collation());
        return "_" + column.charset() + " " + Sql.hex(selected) + collation;
    }
}
