package io.hivesync.lake.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.hivesync.lake.table.RowFile;
import io.hivesync.model.TableId;
import io.hivesync.store.Ledger;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The ledger, in a table to which each record adds a file. It reads each file once. */
final class LakeLedger implements Ledger {
    static final List<Map.Entry<String, Type>> COLUMNS =
            List.of(Map.entry("progress", Types.StringType.get()), Map.entry("fact", Types.StringType.get()));

    private static final int FILES_BEFORE_CONDENSING = 20;

    private final HousekeepingTable table;

    private final Runnable appended;
    private Set<String> givenOut = Set.of();
    private Set<String> inStatus = Set.of();
    private List<StatusEntry> status = List.of();

    LakeLedger(HousekeepingTable table, Runnable appended) {
        this.table = table;

        this.appended = appended;
    }

    @Override
    public synchronized List<Progress> progress() throws StoreException {
        return table.read(state -> {
                    List<RowFile> files = table.files(state);
                    List<Progress> progress = progressIn(without(files, givenOut));
                    givenOut = locationsOf(files);
                    return progress;
                })
                .orElse(List.of());
    }

    @Override
    public synchronized List<StatusEntry> status() throws StoreException {
        return table.read(state -> {
                    List<RowFile> files = table.files(state);
                    // Condensing may have removed entries.
                    boolean grown = locationsOf(files).containsAll(inStatus);
                    status = statusIn(grown ? without(files, inStatus) : files, grown ? status : List.of());
                    inStatus = locationsOf(files);
                    return status;
                })
                .orElse(List.of());
    }

    private static Set<String> locationsOf(List<RowFile> files) {
        return files.stream().map(file -> file.location()).collect(Collectors.toSet());
    }

    private static List<RowFile> without(List<RowFile> files, Set<String> known) {
        return files.stream().filter(file -> !known.contains(file.location())).toList();
    }

    private List<Progress> progressIn(List<RowFile> files) throws StoreException {
        Map<TableId, Progress> byTable = new HashMap<>();
        for (RowFile file : files) {
            parse(file, "progress", Progress.class).forEach(one -> byTable.merge(one.table(), one, Progress::combine));
        }
        return List.copyOf(byTable.values());
    }

    private List<StatusEntry> statusIn(List<RowFile> files, List<StatusEntry> earlier) throws StoreException {
        List<StatusEntry> newest = earlier;
        for (RowFile file : files) {
            newest =
                    StatusEntry.newest(Stream.concat(newest.stream(), parse(file, "fact", StatusEntry.class).stream()));
        }
        return newest;
    }

    private <T> List<T> parse(RowFile file, String column, Class<T> type) throws StoreException {
        List<@Nullable String> texts = new ArrayList<>();
        file.readLive(table.schema().select(column), (row, position) -> texts.add(row.get(0, String.class)));
        List<T> records = new ArrayList<>();
        for (String text : texts) {
            try {
                if (text != null) {
                    records.add(Json.parse(text, type));
                }
            } catch (JsonProcessingException e) {
                throw StoreException.permanent("A row of " + table.name()
                        + " cannot be read. If a newer HiveSync wrote it, install that version; else delete the row.");
            }
        }
        return records;
    }

    @Override
    public void append(List<Progress> progress, List<StatusEntry> entries) throws StoreException {
        if (!progress.isEmpty() || !entries.isEmpty()) {
            table.append(rowsOf(progress, entries));
            appended.run();
        }
    }

    private static List<List<@Nullable String>> rowsOf(List<Progress> progress, List<StatusEntry> entries) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        progress.forEach(one -> rows.add(Arrays.asList(Json.print(one), null)));
        entries.forEach(one -> rows.add(Arrays.asList(null, Json.print(one))));
        return rows;
    }

    /** The files are read before the commit takes its turn, so that no round waits for that. */
    @Override
    public void condense(Set<TableId> without) throws StoreException {
        Set<String> needless = without.stream().map(TableId::key).collect(Collectors.toSet());
        table.read(old -> {
            List<RowFile> files = table.files(old);
            if (files.size() < (without.isEmpty() ? FILES_BEFORE_CONDENSING : 1)) {
                return false;
            }
            List<List<@Nullable String>> rows = rowsOf(
                    progressIn(files).stream()
                            .filter(one -> !without.contains(one.table()))
                            .toList(),
                    statusIn(files, List.of()).stream()
                            .filter(one -> !needless.contains(one.generation()))
                            .toList());
            table.change(draft -> {
                // If another writer has condensed them meanwhile, the next sweep removes what is needless.
                if (locationsOf(table.files(draft)).containsAll(locationsOf(files))) {
                    table.replace(draft, files, rows);
                }
                return true;
            });
            appended.run();
            return true;
        });
    }
}
