package io.hivesync.mysql.binlog;

import io.hivesync.model.Operation;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Set;

/** Rows that one statement wrote to one table. */
public final class RowsEvent {
    /** This much of the body is enough for everything but {@link #images}. */
    static final int HEAD_LENGTH = TableMap.ID_LENGTH + Short.BYTES;

    private static final int END_OF_STATEMENT = 1;
    private static final int NO_FOREIGN_KEY_CHECKS = 2;
    private static final int PARTIAL_JSON_UPDATE = 39;
    private static final int FIRST_COMPRESSED = 166;
    private static final Set<Integer> WITH_EXTRA_DATA = Set.of(30, 31, 32, PARTIAL_JSON_UPDATE, 169, 170, 171);

    private final Event event;
    private final long tableId;
    private final int flags;

    public RowsEvent(Event event) {
        ByteBuffer body = event.body();
        this.event = event;
        this.tableId = Bytes.littleEndian(body, TableMap.ID_LENGTH);
        this.flags = Bytes.u16(body);
    }

    public long tableId() {
        return tableId;
    }

    public Operation operation() {
        return switch (event.kind()) {
            case INSERT_ROWS -> Operation.INSERT;
            case UPDATE_ROWS -> Operation.UPDATE;
            default -> Operation.DELETE;
        };
    }

    public boolean endsStatement() {
        return (flags & END_OF_STATEMENT) != 0;
    }

    /** Tells whether foreign keys may have carried the change on to rows that the binlog does not show. */
    public boolean mayCascade() {
        return operation() != Operation.INSERT && (flags & NO_FOREIGN_KEY_CHECKS) == 0;
    }

    /** Tells whether a row is beyond the limit once unpacked. The event may then be cut short, and has no images. */
    public boolean exceeds(long largestRow) {
        if (event.exceeds(largestRow)) {
            return true;
        }
        if (event.type() < FIRST_COMPRESSED) {
            return false;
        }
        return event.exceeds(Bytes.inflatedLength(stored().rows()), largestRow);
    }

    public RowImages images() {
        RowImages stored = stored();
        return event.type() < FIRST_COMPRESSED
                ? stored
                : new RowImages(Bytes.inflate(stored.rows()), stored.columns(), stored.first(), stored.second(), false);
    }

    private RowImages stored() {
        ByteBuffer body = event.body();
        Bytes.skip(body, HEAD_LENGTH);
        if (WITH_EXTRA_DATA.contains(event.type())) {
            Bytes.skip(body, Bytes.u16(body) - Short.BYTES);
        }
        int columns = Bytes.packedInt(body);
        BitSet first = BitSet.valueOf(Bytes.take(body, (columns + 7) / Byte.SIZE));
        BitSet second =
                operation() == Operation.UPDATE ? BitSet.valueOf(Bytes.take(body, (columns + 7) / Byte.SIZE)) : first;
        return new RowImages(body, columns, first, second, event.type() == PARTIAL_JSON_UPDATE);
    }
}
