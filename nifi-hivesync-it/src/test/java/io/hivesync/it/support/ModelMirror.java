package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.order.BatchApplier;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.MemoryStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What readers of a mirror would see: batches, shuffled and repeated, applied by the ordering rules to tables in memory. */
public final class ModelMirror {
    private ModelMirror() {}

    public static Map<String, TableRows> of(List<Batch> batches, Random random) throws StoreException {
        List<Batch> queue = new ArrayList<>(batches);
        batches.stream().filter(batch -> random.nextInt(4) == 0).forEach(queue::add);
        Collections.shuffle(queue, random);
        MemoryStore store = new MemoryStore();
        BatchApplier applier = Appliers.of(store, Appliers.IGNORED);
        for (int from = 0; from < queue.size(); from += 3) {
            assertThat(applier.apply(queue.subList(from, Math.min(queue.size(), from + 3)), Instant.EPOCH))
                    .isEmpty();
        }
        Map<String, TableRows> tables = new TreeMap<>();
        store.visible().forEach((name, id) -> {
            List<Column> columns = store.definition(id).columns();
            List<List<String>> rows = store.rows(id).stream()
                    .map(row -> IntStream.range(0, columns.size())
                            .mapToObj(i -> print(columns.get(i), row.get(i)))
                            .toList())
                    .toList();
            tables.put(
                    name.table(),
                    new TableRows(columns.stream().map(Column::name).toList(), rows));
        });
        return tables;
    }

    private static String print(Column column, Object value) {
        if (value == null) {
            return "NULL";
        }
        return switch (column.type()) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> TableRows.number(value.toString());
            case FLOAT, DOUBLE -> Double.toString(((Number) value).doubleValue());
            case TEXT -> TableRows.text((String) value);
            case BINARY -> "0x" + HexFormat.of().withUpperCase().formatHex((byte[]) value);
            case DATE, DATETIME, TIMESTAMP -> TableRows.moment((String) value);
        };
    }
}
