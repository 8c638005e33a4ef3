package io.hivesync.format;

import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The column values of one record, which stay encoded in their block of an Avro file. */
final class AvroValues extends EncodedValues {
    private final ColumnType[] types;
    private final byte[] block;
    private final int start;

    AvroValues(ColumnType[] types, byte[] block, int start) {
        this.types = types;
        this.block = block;
        this.start = start;
    }

    @Override
    public void visit(Visitor visitor) {
        visit(types, new AvroCursor(block, start), visitor);
    }

    static void visit(ColumnType[] types, AvroCursor in, Visitor visitor) {
        for (int column = 0; column < types.length; column++) {
            if (!in.isPresent()) {
                visitor.none(column);
                continue;
            }
            switch (types[column]) {
                case BOOLEAN -> visitor.integer(column, in.flag() ? 1 : 0);
                case TINYINT, SMALLINT, INT, BIGINT -> visitor.integer(column, in.integer());
                case FLOAT, DOUBLE -> visitor.real(column, in.real(types[column]));
                case BINARY, DECIMAL, TEXT, DATE, DATETIME, TIMESTAMP -> {
                    int from = in.string();
                    visitor.bytes(column, in.bytes, from, in.position - from);
                }
            }
        }
    }

    @Override
    public @Nullable Object get(int column) {
        AvroCursor in = new AvroCursor(block, start);
        for (int before = 0; before < column; before++) {
            in.value(types[before]);
        }
        return in.value(types[column]);
    }

    @Override
    public @Nullable Object[] toArray() {
        AvroCursor in = new AvroCursor(block, start);
        @Nullable Object[] values = new Object[types.length];
        for (int column = 0; column < values.length; column++) {
            values[column] = in.value(types[column]);
        }
        return values;
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
        return Arrays.asList(toArray()).iterator();
    }

    @Override
    public int size() {
        return types.length;
    }
}
