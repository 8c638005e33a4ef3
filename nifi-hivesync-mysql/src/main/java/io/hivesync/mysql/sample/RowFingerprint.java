package io.hivesync.mysql.sample;

import io.hivesync.model.Column;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row's identity and a hash of each of its values. It holds no value but the key, and stays true of the row in each
 * shape that {@link TableDefinition#canFollow} allows.
 *
 * @param key as {@link RowKey#inLog} has it
 */
// Thousands of tables each keep some, and two prints are equal only if they are one.
@SuppressWarnings("ArrayRecordComponent")
record RowFingerprint(String key, List<Column> columns, int[] hashes) {
    static RowFingerprint of(TableDefinition table, Row row) {
        int[] hashes = new int[table.columns().size()];
        Arrays.setAll(hashes, place -> hash(table.columns().get(place), row.get(place)));
        return new RowFingerprint(RowKey.inLog(table, row), table.columns(), hashes);
    }

    static int hash(Column column, @Nullable Object value) {
        return RowKey.spell(column, value).hashCode();
    }

    /** Returns the first column in which a later read of the same row differs from what this one should have become. */
    Optional<Column> difference(RowFingerprint later) {
        Map<Integer, Integer> byId = new HashMap<>();
        columns.forEach(column -> byId.put(column.id(), hashes[byId.size()]));
        for (int place = 0; place < later.hashes.length; place++) {
            Column column = later.columns.get(place);
            if (byId.getOrDefault(column.id(), hash(column, column.initialValue())) != later.hashes[place]) {
                return Optional.of(column);
            }
        }
        return Optional.empty();
    }
}
