package io.hivesync.mysql.catalog;

import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import io.hivesync.mysql.binlog.RowImages;
import io.hivesync.mysql.value.JsonDiff;
import io.hivesync.mysql.value.SourceColumn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the row events that do not simply hold whole rows. Images that leave out columns or hold edits of JSON values
 * are completed as far as the event allows. Of a system-versioned table, only the current rows count.
 */
public final class PartialRows {
    private static final ByteBuffer NULL = ByteBuffer.allocate(0);
    // A current row ends at the last TIMESTAMP, which is in 2038 or from MariaDB 11.5 in 2106, or else at the last
    // transaction id.
    private static final Set<ByteBuffer> NEVER = Stream.of("7fffffff0f423f", "ffffffff0f423f", "ffffffffffffffff")
            .map(hex -> ByteBuffer.wrap(HexFormat.of().parseHex(hex)))
            .collect(Collectors.toUnmodifiableSet());

    /**
     * A row in which each value that is not known is null.
     *
     * @param condition selects the row by its key; null where it has none, or that is not known
     */
    public record Image(Row row, boolean whole, @Nullable String condition) {}

    /** One changed row. Only an update has a before image. */
    public record Read(Operation operation, @Nullable Image before, Image row) {}

    private final RowCodec codec;
    private final List<SourceColumn> columns;
    private final List<Field> fields;
    private final int rowEnd;
    private final List<Integer> distrusted;
    private final RowImages images;
    private final ByteBuffer rows;

    /** The values of the distrusted columns are treated as if the binlog had left them out. */
    public PartialRows(RowCodec codec, RowLayout layout, List<Integer> distrusted, RowImages images) {
        this.codec = codec;
        this.columns = codec.table().columns();
        this.fields = layout.fields();
        this.rowEnd = layout.rowEnd();
        this.distrusted = distrusted;
        this.images = images;
        this.rows = images.rows();
    }

    public boolean hasNext() {
        return rows.hasRemaining();
    }

    /** Reads the event's next row. It returns nothing for a row that only the table's history holds. */
    public Optional<Read> next(Operation operation) {
        int start = rows.position();
        @Nullable ByteBuffer[] first = cells(images.first());
        Optional<Read> read = operation == Operation.UPDATE ? update(first) : ifCurrent(operation, first);
        if (rows.position() == start) {
            throw new IllegalArgumentException("its rows hold no column");
        }
        return read;
    }

    private Optional<Read> ifCurrent(Operation operation, @Nullable ByteBuffer[] cells) {
        return isCurrent(cells) ? Optional.of(new Read(operation, null, image(cells, Map.of()))) : Optional.empty();
    }

    private boolean isCurrent(@Nullable ByteBuffer[] cells) {
        if (rowEnd >= 0 && cells[rowEnd] == null) {
            throw new IllegalArgumentException("it does not say whether a row is current");
        }
        return rowEnd < 0 || NEVER.contains(cells[rowEnd]);
    }

    // A system-versioned table logs a delete as an update that ends the row's version.
    private Optional<Read> update(@Nullable ByteBuffer[] before) {
        BitSet edited = images.jsonEdits() ? editedColumns() : new BitSet();
        @Nullable ByteBuffer[] after = cells(images.second());
        if (rowEnd >= 0 && after[rowEnd] == null) {
            after[rowEnd] = before[rowEnd];
        }
        if (!isCurrent(after)) {
            return ifCurrent(Operation.DELETE, before);
        }
        Map<Integer, Object> patched = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            ByteBuffer old = before[i];
            ByteBuffer cell = after[i];
            if (cell == null) {
                // A computed value can change without being written.
                after[i] = columns.get(i).filling() == SourceColumn.Filling.GENERATED ? null : old;
            } else if (edited.get(i) && !isNull(cell)) {
                after[i] = null;
                if (old != null && !isNull(old)) {
                    patched.put(i, JsonDiff.apply(Bytes.take(view(old), old.remaining()), view(cell)));
                }
            }
        }
        Image row = image(after, patched);
        Image old = isCurrent(before) ? image(before, Map.of()) : null;
        return Optional.of(new Read(old == null ? Operation.INSERT : Operation.UPDATE, old, row));
    }

    /** One bit follows for each JSON column of the table. */
    private BitSet editedColumns() {
        BitSet edited = new BitSet();
        if ((Bytes.packedInt(rows) & 1) != 0) {
            int[] json = IntStream.range(0, fields.size())
                    .filter(i -> fields.get(i).type() == FieldType.JSON)
                    .toArray();
            bits(json.length).stream().filter(bit -> bit < json.length).forEach(bit -> edited.set(json[bit]));
        }
        return edited;
    }

    private BitSet bits(int count) {
        return BitSet.valueOf(Bytes.take(rows, (count + 7) / Byte.SIZE));
    }

    /** Reads each column's bytes, with null for a column that the image leaves out. */
    private @Nullable ByteBuffer[] cells(BitSet present) {
        BitSet held = present.get(0, fields.size());
        BitSet nulls = bits(held.cardinality());
        @Nullable ByteBuffer[] cells = new ByteBuffer[fields.size()];
        int place = 0;
        for (int i = held.nextSetBit(0); i >= 0; i = held.nextSetBit(i + 1)) {
            cells[i] = nulls.get(place++)
                    ? NULL
                    : ByteBuffer.wrap(Bytes.take(rows, fields.get(i).nextLength(rows)));
        }
        distrusted.forEach(column -> cells[column] = null);
        return cells;
    }

    @SuppressWarnings("ReferenceEquality") // An empty value would equal the NULL constant.
    private static boolean isNull(ByteBuffer cell) {
        return cell == NULL;
    }

    private static ByteBuffer view(ByteBuffer cell) {
        return cell.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    private Image image(@Nullable ByteBuffer[] cells, Map<Integer, Object> patched) {
        @Nullable Object[] values = new Object[columns.size()];
        byte[][] selected = new byte[columns.size()][];
        boolean whole = true;
        for (int i = 0; i < values.length; i++) {
            ByteBuffer cell = cells[i];
            if (cell == null) {
                values[i] = patched.get(i);
                whole &= values[i] != null;
            } else if (!isNull(cell)) {
                values[i] = codec.of(i).fromBinlog(view(cell), cell.capacity(), fields.get(i));
                if (codec.table().key().contains(i)) {
                    selected[i] = codec.of(i).asSelected(view(cell), fields.get(i));
                }
            }
        }
        boolean keyed =
                codec.table().hasKey() && codec.table().key().stream().allMatch(column -> selected[column] != null);
        Row row = new Row(Arrays.asList(values), keyed ? codec.keyBytes(selected) : null);
        return new Image(row, whole, keyed ? codec.at(selected) : null);
    }
}
