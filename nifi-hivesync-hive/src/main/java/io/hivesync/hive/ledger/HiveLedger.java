package io.hivesync.hive.ledger;

import com.google.common.collect.Lists;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableReader;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger in the {@link ProgressTable}. It reads and writes the table's files where it can, and uses HiveQL otherwise. */
public final class HiveLedger implements Ledger {
    private final HiveSession hive;
    private final SinkSettings settings;
    private final ProgressTable table;
    private final HiveName name;
    private final Compactions compactions;
    private final Fallback fallback;
    private final Set<String> foldersRead = new HashSet<>();

    public HiveLedger(
            HiveSession hive, SinkSettings settings, ProgressTable table, Compactions compactions, Fallback fallback) {
        this.hive = hive;
        this.settings = settings;
        this.table = table;
        this.name = table.name();
        this.compactions = compactions;
        this.fallback = fallback;
    }

    @Override
    public synchronized List<Progress> progress() throws StoreException {
        if (!table.isOpen()) {
            return table.exists() ? table.progress() : List.of();
        }
        Warehouse warehouse = directWarehouse();
        Optional<List<Progress>> read =
                warehouse == null ? Optional.empty() : fallback.tryDirectly(name, () -> readFiles(warehouse));
        return read.isPresent() ? read.get() : table.progress();
    }

    @Override
    public List<StatusEntry> status() throws StoreException {
        return table.status();
    }

    @Override
    public void append(List<Progress> progress, List<StatusEntry> status) throws StoreException {
        List<List<String>> rows = ProgressTable.rowsOf(progress, status);
        if (rows.isEmpty()) {
            return;
        }
        // A status alone goes by HiveQL, since the sink takes its success as a sign that Hive can run statements.
        if (progress.isEmpty() || !table.isOpen()) {
            table.createIfAbsent();
        }
        Warehouse warehouse = progress.isEmpty() ? null : directWarehouse();
        if (warehouse == null
                || fallback.tryDirectly(name, () -> appendFiles(warehouse, rows))
                        .isEmpty()) {
            table.append(rows);
        }
        if (table.isTransactional()) {
            compactions.wrote(name);
        }
    }

    @Override
    public void condense(Set<TableId> without) throws StoreException {
        table.condense(without);
    }

    private @Nullable Warehouse directWarehouse() throws StoreException {
        return table.isTransactional() ? settings.directWarehouse(hive.dialect()) : null;
    }

    /** Reads only the folders that are new since the last call. */
    private List<Progress> readFiles(Warehouse warehouse) throws IOException, StoreException {
        Set<String> folders = new HashSet<>(foldersRead);
        List<List<String>> rows = new ArrayList<>();
        try (AcidTransaction transaction = warehouse.begin(name, TableAccess.READ, hive::isCancelled);
                TableReader reader = new TableReader(transaction, warehouse.table(name), "", List.of())) {
            reader.readOthers(folders, List.of(0, 1, 2), (hit, columns) -> {
                List<String> row = Stream.of(columns)
                        .map(column -> String.valueOf(Vectors.key(column, hit.position())))
                        .toList();
                if (row.get(0).equals(settings.flow())) {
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

    private boolean appendFiles(Warehouse warehouse, List<List<String>> rows) throws IOException {
        String id = UUID.randomUUID().toString();
        return TextRows.append(
                warehouse,
                name,
                Lists.transform(rows, row -> List.of(settings.flow(), id, row.get(0), row.get(1))),
                hive::isCancelled);
    }
}
