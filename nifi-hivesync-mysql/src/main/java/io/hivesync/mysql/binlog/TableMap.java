package io.hivesync.mysql.binlog;

import io.hivesync.model.TableName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Names the table of the row events that follow, and lays out its columns.
 *
 * @param layout bytes that are equal only if the {@link #fields()} are, and that are cheaper to compare
 */
public record TableMap(long id, TableName name, ByteBuffer layout) {
    static final int ID_LENGTH = 6;

    public static TableMap of(Event event) {
        ByteBuffer body = event.body();
        long id = Bytes.littleEndian(body, ID_LENGTH);
        Bytes.skip(body, Short.BYTES);
        return new TableMap(id, new TableName(terminated(body), terminated(body)), body);
    }

    private static String terminated(ByteBuffer body) {
        String text = Bytes.utf8(body, Bytes.u8(body));
        Bytes.skip(body, 1);
        return text;
    }

    public int columnCount() {
        return Bytes.packedInt(layout.duplicate().order(ByteOrder.LITTLE_ENDIAN));
    }

    public List<Field> fields() {
        ByteBuffer body = layout.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        byte[] types = Bytes.take(body, Bytes.packedInt(body));
        Bytes.packedInt(body);
        List<Field> fields = new ArrayList<>();
        for (byte type : types) {
            fields.add(Field.read(Byte.toUnsignedInt(type), body));
        }
        return fields;
    }
}
