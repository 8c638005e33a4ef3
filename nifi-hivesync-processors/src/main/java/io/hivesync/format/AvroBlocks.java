package io.hivesync.format;

import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fast way to read an Avro file that has exactly the schema which capture writes. Values are checked, but stay in their bytes. */
final class AvroBlocks implements EncodedValues.Visitor {
    private final TableDefinition table;
    private final ChangeFields fields;
    private final Column[] columns;
    private final ColumnType[] types;
    private boolean exact;
    private Sequence last = Sequence.NONE;

    AvroBlocks(TableDefinition table, ChangeFields fields) {
        this.table = table;
        this.fields = fields;
        this.columns = table.columns().toArray(Column[]::new);
        this.types = table.columns().stream().map(Column::type).toArray(ColumnType[]::new);
    }

    void read(ByteBuffer buffer, long records, List<Change> changes) throws BadBatch {
        AvroCursor in = new AvroCursor(AvroContent.bytesOf(buffer), 0);
        for (long record = 0; record < records; record++) {
            changes.add(next(in));
        }
    }

    private Change next(AvroCursor in) throws BadBatch {
        AvroValues values = new AvroValues(types, in.bytes, in.position);
        exact = true;
        AvroValues.visit(types, in, this);
        int own = in.position;
        try {
            if (exact && fields.isForLog()) {
                return fields.toChange(values, ownFields(in)::get);
            }
            if (exact) {
                return new Change(
                        Operation.ofLabel(in.text()),
                        sequence(in),
                        new Row(values, table.keyBytes() ? ChangeFields.keyBytes(in.text()) : null));
            }
        } catch (IllegalArgumentException e) {
            // The slow way below reads the record again, and says what is wrong with it.
        }
        in.position = own;
        Map<String, @Nullable Object> record = new HashMap<>();
        values.forEach(value -> record.put(fields.nameOf(record.size()), value));
        record.putAll(ownFields(in));
        return fields.toChange(record::get);
    }

    private Map<String, String> ownFields(AvroCursor in) {
        Map<String, String> own = new HashMap<>();
        fields.ownNames().forEach(name -> own.put(name, in.text()));
        return own;
    }

    // All rows of a copy have the same sequence, so they share one object to save heap.
    private Sequence sequence(AvroCursor in) {
        Sequence read = Sequence.parse(in.bytes, in.string(), in.position);
        last = read.equals(last) ? last : read;
        return last;
    }

    @Override
    public void none(int column) {
        exact &= !table.key().contains(column);
    }

    @Override
    public void integer(int column, long value) {
        exact &= ExactValues.holds(types[column], value);
    }

    @Override
    public void real(int column, double value) {
        exact &= Double.isFinite(value);
    }

    @Override
    public void bytes(int column, byte[] bytes, int start, int length) {
        exact &= ExactValues.hasForm(columns[column], bytes, start, start + length);
    }
}
