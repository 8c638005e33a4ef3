package io.hivesync.mysql.sample;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.copy.KeyedRows;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A few of a table's rows as its mirror has them. DDL changes old rows with no row event, so capture works out what
 * became of them. Reading these rows from the source afterwards shows whether it was right. The sample lives in memory
 * only, so that the state holds no row.
 */
public final class RowSample {
    static final int SIZE = 16;
    private static final long LARGEST_ROW = 64 << 10;
    private static final long NEVER = -1;

    private final Map<String, RowFingerprint> rows = new LinkedHashMap<>();
    // This maps the id of each added column that is still unchecked to the number of changes before it was added.
    private final Map<Integer, Long> added = new HashMap<>();
    private Sequence newest = Sequence.NONE;
    private long changes;
    private long emptyAt = NEVER;
    private boolean awaitsCheck;
    private boolean wantsRows;

    /** Creates the sample of a table whose rows, up to this sequence, went out in an earlier run. */
    public static RowSample after(Sequence last) {
        RowSample sample = new RowSample();
        sample.newest = last;
        sample.wantsRows = true;
        return sample;
    }

    /** Takes each batch as it goes out. A row that changes leaves the sample, so it comes to hold rows at rest. */
    public void observe(Batch batch) {
        TableDefinition table = batch.definition();
        for (Change change : batch.changes()) {
            changes++;
            LogEntry entry = change.entry();
            if (entry != null && !entry.oldKey().isEmpty()) {
                rows.remove(entry.oldKey());
            }
            if (entry != null && entry.kind().clears()) {
                rows.clear();
            } else if (change.operation() != Operation.INSERT && !rows.isEmpty()) {
                rows.remove(RowKey.inLog(table, change.row()));
            }
            // A row that was copied or repaired can come after a change that has replaced it.
            boolean current = !newest.isAfter(change.sequence());
            newest = current ? change.sequence() : newest;
            if (current
                    && rows.size() < SIZE
                    && change.operation() != Operation.DELETE
                    && change.row().heapBytes() <= LARGEST_ROW) {
                keep(RowFingerprint.of(table, change.row()));
            }
        }
    }

    private void keep(RowFingerprint row) {
        rows.put(row.key(), row);
        wantsRows = false;
    }

    /** Empties the sample, because rows have changed without a change going out, as by a TRUNCATE or a cascade. */
    public void forget() {
        rows.clear();
        added.clear();
        changes++;
    }

    /**
     * Notes a statement that is taken to have kept the old rows, and to have given them the initial values of these
     * columns.
     */
    public void derived(List<Column> newColumns) {
        newColumns.forEach(column -> added.put(column.id(), changes));
        awaitsCheck = true;
    }

    /** Notes that the table is taken to have no rows so far. */
    public void beganEmpty() {
        emptyAt = changes;
        awaitsCheck = true;
    }

    public boolean awaitsCheck() {
        return awaitsCheck;
    }

    /** Tells whether no row has come by in this run, so that some must be fetched before the next DDL. */
    public boolean wantsRows() {
        return wantsRows;
    }

    /** Prepares a read that checks the sample if that is due, and otherwise fills it. */
    public SampleRead newRead(KeyedRows table) {
        return new SampleRead(table, List.copyOf(rows.values()), changes, awaitsCheck);
    }

    /**
     * Ends the check, once every change from before the read has been observed. If the source differs from what was
     * derived, it returns how, without naming a value.
     *
     * @param read null where the rows cannot be compared
     */
    public Optional<String> endCheck(@Nullable SampleRead read) {
        Optional<String> difference =
                read == null ? Optional.empty() : difference(read).or(() -> surplus(read));
        added.clear();
        emptyAt = NEVER;
        awaitsCheck = false;
        return difference;
    }

    private Optional<String> difference(SampleRead read) {
        return read.asked.stream()
                .filter(row -> row.equals(rows.get(row.key())))
                .flatMap(row -> read.difference(row).stream())
                .findFirst();
    }

    // It is not known which of the table's first rows are old. But each change since accounts for one row at most.
    private Optional<String> surplus(SampleRead read) {
        if (emptyAt != NEVER && read.first.size() > changes - emptyAt) {
            return Optional.of("it has rows from before it was created");
        }
        List<Column> columns = read.table.definition().columns();
        for (int place = 0; place < columns.size(); place++) {
            Long since = added.get(columns.get(place).id());
            if (since != null && read.countOtherThanInitial(place) > changes - since) {
                return Optional.of(SampleRead.differenceIn(columns.get(place)));
            }
        }
        return Optional.empty();
    }

    /** Takes the table's first rows from a read, if there is one and the table has not changed since it was planned. */
    public void endFilling(@Nullable SampleRead read) {
        if (read != null && changes == read.changesBefore) {
            read.first.stream().limit(SIZE - rows.size()).forEach(this::keep);
        }
        wantsRows = false;
    }
}
