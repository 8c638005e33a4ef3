package io.hivesync.hive.ledger;

import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.Delta;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableReader;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.model.HiveName;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The progress table's files. */
public final class DirectProgress {
    private final Warehouse warehouse;
    private final HiveName name;
    private final String flow;
    private final BooleanSupplier cancelled;
    private final Set<String> foldersRead = new HashSet<>();

    public DirectProgress(Warehouse warehouse, HiveName name, String flow, BooleanSupplier cancelled) {
        this.warehouse = warehouse;
        this.name = name;
        this.flow = flow;
        this.cancelled = cancelled;
    }

    /** The entries of the folders that are new since the last call. */
    public List<Progress> load() throws IOException, StoreException {
        Set<String> folders = new HashSet<>(foldersRead);
        List<List<String>> rows = new ArrayList<>();
        try (AcidTransaction transaction = begin(TableAccess.READ);
                TableReader reader = new TableReader(warehouse, transaction, warehouse.table(name), "", List.of())) {
            reader.readOthers(folders, List.of(0, 1, 2), (hit, columns) -> {
                List<String> row = Stream.of(columns)
                        .map(column -> String.valueOf(Vectors.key(column, hit.position())))
                        .toList();
                if (row.get(0).equals(flow)) {
                    rows.add(row.subList(1, row.size()));
                }
            });
            transaction.commit();
        }
        List<Progress> progress = ProgressTable.combine(name, rows);
        foldersRead.clear();
        foldersRead.addAll(folders);
        return progress;
    }

    public void append(ProgressTable.Entry entry) throws IOException {
        List<List<String>> rows = entry.rows();
        if (rows.isEmpty()) {
            return;
        }
        String id = UUID.randomUUID().toString();
        try (AcidTransaction transaction = begin(TableAccess.NOTE)) {
            try (Delta delta = Delta.of(transaction, warehouse.table(name))) {
                for (List<String> row : rows) {
                    delta.insert(0, (columns, position) -> {
                        Vectors.setText(columns[0], position, flow);
                        Vectors.setText(columns[1], position, id);
                        Vectors.setText(columns[2], position, row.get(0));
                        Vectors.setText(columns[3], position, row.get(1));
                    });
                }
            }
            transaction.commit();
        }
    }

    private AcidTransaction begin(TableAccess access) throws IOException {
        return AcidTransaction.begin(warehouse.metastore(), Map.of(name, access), cancelled);
    }
}
