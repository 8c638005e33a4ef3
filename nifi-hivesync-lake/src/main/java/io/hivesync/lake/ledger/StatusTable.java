package io.hivesync.lake.ledger;

import com.google.common.collect.Lists;
import io.hivesync.lake.layout.LakeValues;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.RowCounts;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Ledger;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The table {@code tables}, which shows the state of each source table. Engines share no dialect for a view, so it holds rows. */
final class StatusTable {
    private static final List<String> TEXTS =
            List.of("source", "source_database", "source_table", "hive_table", "kind", "state");
    private static final String CURRENT = "current_as_of_utc";
    private static final Column TIME = Column.of(0, CURRENT, ColumnType.DATETIME);

    private final List<Map.Entry<String, Type>> columns = new ArrayList<>();
    private final HousekeepingTable table;
    private final Ledger ledger;
    private final AtomicBoolean outdated = new AtomicBoolean();

    StatusTable(LakeFlow flow, Ledger ledger) {
        TEXTS.forEach(name -> columns.add(Map.entry(name, Types.StringType.get())));
        Stream.of("rows_copied", "rows_estimated").forEach(name -> columns.add(Map.entry(name, Types.LongType.get())));
        columns.add(Map.entry(CURRENT, Types.TimestampType.withoutZone()));
        columns.add(Map.entry("reason", Types.StringType.get()));
        Stream.of(RowCounts.Kind.values())
                .forEach(kind -> columns.add(Map.entry(StatusEntries.columnOf(kind), Types.LongType.get())));
        this.table = new HousekeepingTable(flow, "tables", columns);
        this.ledger = ledger;
    }

    void outdate() {
        outdated.set(true);
    }

    /** The ledger is read within the commit, so that of two writers the later one has the newer state. */
    void refresh() throws StoreException {
        if (!outdated.getAndSet(false)) {
            return;
        }
        try {
            table.change(draft -> {
                table.replace(
                        draft,
                        table.files(draft),
                        Lists.transform(StatusEntries.tablesOf(ledger.status()), this::rowOf));
                return true;
            });
        } catch (StoreException e) {
            outdate();
            throw e;
        }
    }

    private List<@Nullable Object> rowOf(Map<String, String> values) {
        List<@Nullable Object> row = new ArrayList<>();
        for (Map.Entry<String, Type> column : columns) {
            String text = values.get(column.getKey());
            if (text == null || column.getValue() instanceof Types.StringType) {
                row.add(text);
            } else {
                row.add(column.getKey().equals(CURRENT) ? LakeValues.toLake(TIME, text) : Long.valueOf(text));
            }
        }
        return row;
    }
}
