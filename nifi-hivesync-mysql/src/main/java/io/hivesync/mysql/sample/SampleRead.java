package io.hivesync.mysql.sample;

import io.hivesync.model.Column;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.KeyedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One read of the source for a {@link RowSample}. It is made on capture's thread, run on another, and handed back. */
public final class SampleRead {
    private static final int FIRST_ROWS = 100;
    // A row without a key cannot be asked for, so such a table's sample is found only where the whole table is read.
    private static final int MOST_KEYLESS_ROWS = 10_000;
    private static final long MOST_BYTES = 16 << 20;

    final KeyedRows table;
    final List<RowFingerprint> asked;
    final long changesBefore;

    final List<RowFingerprint> first = new ArrayList<>();
    private final boolean isCheck;
    private final Map<String, RowFingerprint> found = new HashMap<>();
    private boolean conclusive;
    private long bytes;

    SampleRead(KeyedRows table, List<RowFingerprint> asked, long changesBefore, boolean isCheck) {
        this.isCheck = isCheck;
        this.table = table;
        this.asked = asked;
        this.changesBefore = changesBefore;
    }

    /** Tells whether this checks the sample after DDL. Otherwise it fetches rows for a sample that has none. */
    public boolean isCheck() {
        return isCheck;
    }

    public void run(Connection connection) throws SQLException, TableUnavailable {
        try {
            if (isCheck) {
                runCheck(connection);
            } else {
                readFirst(connection, RowSample.SIZE);
            }
        } catch (IllegalArgumentException ofAnotherShape) {
            throw TableUnavailable.unsupported("a row does not fit its columns");
        }
    }

    private void runCheck(Connection connection) throws SQLException, TableUnavailable {
        TableDefinition definition = table.definition();
        if (!definition.hasKey()) {
            conclusive = readFirst(connection, asked.isEmpty() ? FIRST_ROWS : MOST_KEYLESS_ROWS + 1)
                    && first.size() <= MOST_KEYLESS_ROWS;
            first.forEach(row -> found.put(row.key(), row));
            return;
        }
        readFirst(connection, FIRST_ROWS);
        table.withKeys(connection, asked.stream().map(RowFingerprint::key).toList(), MOST_BYTES)
                .ifPresent(rows -> {
                    rows.forEach((key, row) -> found.put(key, RowFingerprint.of(definition, row)));
                    conclusive = true;
                });
    }

    private boolean readFirst(Connection connection, int most) throws SQLException {
        return table.first(connection, most, row -> {
            bytes += row.heapBytes();
            return first.add(RowFingerprint.of(table.definition(), row)) && bytes <= MOST_BYTES;
        });
    }

    /** Returns how the source differs from a sampled row, if it does. */
    Optional<String> difference(RowFingerprint sampled) {
        RowFingerprint now = found.get(sampled.key());
        if (now == null) {
            return conclusive ? Optional.of("one of its old rows has gone or changed") : Optional.empty();
        }
        return sampled.difference(now).map(SampleRead::differenceIn);
    }

    static String differenceIn(Column column) {
        return "old rows hold other values in its column " + column.name();
    }

    long countOtherThanInitial(int place) {
        Column column = table.definition().columns().get(place);
        int initial = RowFingerprint.hash(column, column.initialValue());
        return first.stream().filter(row -> row.hashes()[place] != initial).count();
    }
}
