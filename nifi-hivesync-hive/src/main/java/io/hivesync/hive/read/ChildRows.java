package io.hivesync.hive.read;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.Fallback;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of a plain mirror that a cascade may change. With a warehouse, it searches the table's files. Whole rows always
 * come from a query, since only Hive knows how to read each type from the files of each writer.
 */
public record ChildRows(HiveSession hive, @Nullable Warehouse warehouse, Fallback fallback) {
    /** Carries out {@link MirrorStore#children}. */
    public Optional<List<MergePlan.Shaped>> find(MirrorTable table, ChildSearch search) throws StoreException {
        Map<Integer, Integer> all = table.layout().table().places();
        if (!all.keySet().containsAll(search.columns())) {
            return Optional.empty();
        }
        MirrorQueries rows = MirrorFinder.ofPlain(table, table.layout().table()).orElseThrow();
        List<Integer> places =
                search.columns().stream().map(id -> requireNonNull(all.get(id))).toList();
        Warehouse files = warehouse;
        Optional<Optional<List<MergePlan.Shaped>>> direct = files == null
                ? Optional.empty()
                : fallback.tryDirectly(
                        table.name(),
                        () -> new ChildFiles(table, rows, places).find(files, search.values(), hive::isCancelled));
        if (direct.isPresent()
                && !(search.whole()
                        && direct.get().filter(found -> !found.isEmpty()).isPresent())) {
            return direct.get();
        }
        Optional<List<MergePlan.Shaped>> found = new ChildQuery(hive, rows, places).find(search);
        table.requireUnchanged(hive);
        return found;
    }
}
