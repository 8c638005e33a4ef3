package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The housekeeping table of progress and of {@link StatusEntry}s. Writers only append; each statement's rows share an entry id. Where Hive
 * has no transactions, each entry is a partition, so that it can be removed without DELETE.
 */
public final class ProgressTable {
    static final String NAME = "progress";

    private static final int ENTRIES_BEFORE_CONDENSING = 20;
    private static final int ENTRIES_PER_DELETE = 2000;
    private static final int PARTITIONS_PER_DROP = 50;

    private final HiveSession hive;
    private final HiveName name;
    private final String flow;
    private volatile boolean partitioned;
    private volatile int longestLiteral;

    public ProgressTable(HiveSession hive, String housekeeping, String flow) {
        this.hive = hive;
        this.name = new HiveName(housekeeping, NAME);
        this.flow = HiveQl.literal(flow);
    }

    HiveName name() {
        return name;
    }

    /** Returns whether {@link #createIfAbsent} has succeeded, which a reader never calls. */
    boolean isOpen() {
        return longestLiteral > 0;
    }

    boolean isTransactional() {
        return !partitioned;
    }

    boolean exists() throws StoreException {
        return hive.ddl().exists(name);
    }

    /** Makes the table and its views. It comes before any write. */
    public synchronized void createIfAbsent() throws StoreException {
        if (!hive.setting("hive.txn.manager").endsWith("DbTxnManager") && !exists()) {
            hive.ddl().createDatabaseIfAbsent(name.database());
            hive.execute("CREATE TABLE IF NOT EXISTS " + name.quoted() + " (progress STRING, fact STRING)"
                    + " PARTITIONED BY (flow STRING, entry STRING) STORED AS ORC "
                    + HiveQl.properties(Map.of(TableProperties.FORMAT, TableProperties.CURRENT_FORMAT)));
        }
        hive.ddl().createHousekeepingTable(name, List.of("flow", "entry", "progress", "fact"));
        partitioned = !Boolean.parseBoolean(hive.properties(name).get("transactional"));
        HousekeepingViews.createIfAbsent(hive, name);
        longestLiteral = hive.longestLiteral();
    }

    public List<Progress> progress() throws StoreException {
        if (!partitioned) {
            return combine(name, rows("progress", " AND progress <> ''"));
        }
        // Such a table has no snapshots. Entries can be dropped during the read, and the entry that replaces them can
        // be missed.
        Set<String> before = partitions();
        List<List<String>> rows = rows("progress", "");
        if (!entriesOf(rows).containsAll(before) && !partitions().containsAll(before)) {
            throw StoreException.retryable("Another writer has just condensed " + name + ".");
        }
        return combine(name, rows);
    }

    private Set<String> partitions() throws StoreException {
        return hive.query("SHOW PARTITIONS " + name.quoted() + " PARTITION (flow = " + flow + ")").stream()
                .map(row -> row.get(0).replaceFirst(".*/entry=", ""))
                .collect(Collectors.toSet());
    }

    List<StatusEntry> status() throws StoreException {
        return !exists()
                ? List.of()
                : StatusEntry.newest(parse(name, rows("fact", " AND fact <> ''"), 1, StatusEntry.class).stream());
    }

    /** Returns the values of the columns {@code progress} and {@code fact}. Each row leaves one of them empty. */
    static List<List<String>> rowsOf(List<Progress> progress, List<StatusEntry> status) {
        return Stream.concat(
                        progress.stream().map(one -> List.of(Json.print(one), "")),
                        status.stream().map(one -> List.of("", Json.print(one))))
                .toList();
    }

    void append(List<List<String>> added) throws StoreException {
        PackedRows packed = new PackedRows(longestLiteral);
        added.forEach(row -> packed.add(new PackedRows.Fields().text(row.get(0)).text(row.get(1))));
        for (String rows : packed.subqueries(PackedRows.text(0) + " progress, " + PackedRows.text(1) + " fact")) {
            String id = HiveQl.literal(UUID.randomUUID().toString());
            hive.write("INSERT INTO " + name.quoted()
                    + (partitioned ? " " + partition(id) + " SELECT " : " SELECT " + flow + ", " + id + ", ")
                    + "progress, fact FROM " + rows + " b");
        }
    }

    private String partition(String entry) {
        return "PARTITION (flow = " + flow + ", entry = " + entry + ")";
    }

    /** Replaces many entries by one, without some tables. It deletes only what it has read, so another writer loses nothing. */
    void condense(Set<TableId> without) throws StoreException {
        List<List<String>> rows = rows("progress, fact", "");
        List<String> entries = entriesOf(rows).stream().map(HiveQl::literal).toList();
        if (entries.size() < (without.isEmpty() ? ENTRIES_BEFORE_CONDENSING : 1)) {
            return;
        }
        Set<String> needless = without.stream().map(TableId::key).collect(Collectors.toSet());
        append(rowsOf(
                combine(name, rows).stream()
                        .filter(generation -> !without.contains(generation.table()))
                        .toList(),
                StatusEntry.newest(parse(name, rows, 2, StatusEntry.class).stream()
                        .filter(fact -> !needless.contains(fact.generation())))));
        for (List<String> some : Lists.partition(entries, partitioned ? PARTITIONS_PER_DROP : ENTRIES_PER_DELETE)) {
            hive.write(
                    partitioned
                            ? "ALTER TABLE " + name.quoted() + " DROP IF EXISTS "
                                    + some.stream().map(this::partition).collect(joining(", ")) + " PURGE"
                            : "DELETE FROM " + name.quoted() + " WHERE entry IN (" + String.join(", ", some) + ")");
        }
    }

    /** Takes objects out of the view of them. Their older entries go too, since those may name a table that is still in use. */
    public void unlist(Collection<String> subjects) throws StoreException {
        for (List<String> some : Iterables.partition(subjects, ENTRIES_PER_DELETE)) {
            hive.write("DELETE FROM " + name.quoted() + " WHERE flow = " + flow
                    + " AND get_json_object(fact, '$.subject') IN (" + HiveQl.list(some, HiveQl::literal) + ")");
        }
    }

    private List<List<String>> rows(String columns, String condition) throws StoreException {
        return hive.query("SELECT entry, " + columns + " FROM " + name.quoted() + " WHERE flow = " + flow + condition);
    }

    private static Set<String> entriesOf(List<List<String>> rows) {
        return rows.stream().map(row -> row.get(0)).collect(Collectors.toSet());
    }

    /** Takes rows of an entry and its progress. */
    static List<Progress> combine(HiveName name, List<List<String>> rows) throws StoreException {
        Map<TableId, Progress> byTable = new HashMap<>();
        parse(name, rows, 1, Progress.class)
                .forEach(progress -> byTable.merge(progress.table(), progress, Progress::combine));
        return List.copyOf(byTable.values());
    }

    private static <T> List<T> parse(HiveName name, List<List<String>> rows, int column, Class<T> type)
            throws StoreException {
        List<T> records = new ArrayList<>();
        for (List<String> row : rows) {
            try {
                if (!row.get(column).isEmpty()) {
                    records.add(Json.parse(row.get(column), type));
                }
            } catch (JsonProcessingException e) {
                throw StoreException.permanent(
                        "Entry " + row.get(0) + " of " + name + " cannot be read. If a newer HiveSync"
                                + " wrote it, install that version; else delete the entry.");
            }
        }
        return records;
    }
}
