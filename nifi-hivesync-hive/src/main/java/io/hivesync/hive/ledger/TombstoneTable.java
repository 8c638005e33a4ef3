package io.hivesync.hive.ledger;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.Stager;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The housekeeping table of tombstones. All tables share it, so that one statement serves a whole round. */
public record TombstoneTable(
        HiveSession hive,
        String housekeeping,
        int longestLiteral,
        @Nullable Stager stager) {
    public static final String NAME = "tombstones";
    static final List<String> COLUMNS = List.of("table_id", "kind", "row_key", "seq");

    private static final int WORTH_STAGING = 5000;
    // It sorts after every sequence, so no row counts as unsettled.
    private static final String OVERTAKEN = "'z'";

    public HiveName name() {
        return new HiveName(housekeeping, NAME);
    }

    public void createIfAbsent() throws StoreException {
        hive.ddl().createHousekeepingTable(name(), COLUMNS);
    }

    /** Stores tombstones of any kind but REMOVED, for which there is {@link #writeRemovals}. */
    public void write(List<Tombstone> tombstones) throws StoreException {
        // A repeated ADDED one whose partner was swept would count as a new row.
        String unsettled = tombstones.stream().anyMatch(one -> one.kind() == Tombstone.Kind.ADDED)
                ? joinAllSettled() + " WHERE " + isUnsettled("b.seq")
                : "";
        send(tombstones, rows -> "INSERT INTO " + quoted() + " SELECT b.* FROM " + rows + " b" + unsettled);
    }

    /**
     * Stores a keyless table's REMOVED tombstones, and with them an ADDED one for each present row that has their values. A merge
     * counts only tombstones. If it saw a REMOVED one without those, it would cancel a newer row, and a later merge the older row too.
     */
    public void writeRemovals(MirrorTable table, List<Tombstone> removals) throws StoreException {
        // One ADDED row for each key stands for the present rows. It goes first, in case the key's rows take two
        // statements.
        Stream<Tombstone> all = removals.stream()
                .collect(Collectors.groupingBy(
                        one -> new Tombstone(one.table(), Tombstone.Kind.ADDED, one.key(), Sequence.NONE)))
                .entrySet()
                .stream()
                .flatMap(ofKey -> Stream.concat(Stream.of(ofKey.getKey()), ofKey.getValue().stream()));
        String sequence = "t." + HiveQl.identifier(MirrorLayout.SEQUENCE);
        send(
                all.toList(),
                rows -> "INSERT INTO " + quoted() + " SELECT b.table_id, b.kind, b.row_key, IF(b.kind = 'ADDED', "
                        + sequence + ", b.seq) FROM " + rows + " b LEFT JOIN "
                        + table.name().quoted() + " t ON t." + HiveQl.identifier(MirrorLayout.KEY)
                        + " = IF(b.kind = 'ADDED', b.row_key, '')" + joinAllSettled()
                        + " WHERE IF(b.kind = 'ADDED', "
                        + RowSequences.of(table).includes(sequence) + ", " + isUnsettled("b.seq") + ")");
    }

    private String joinAllSettled() {
        return " LEFT JOIN " + allSettled() + " h ON h.table_id = b.table_id";
    }

    /** Runs a statement over the tombstones: once if they are staged, and else as often as their size needs. */
    private void send(List<Tombstone> tombstones, UnaryOperator<String> statement) throws StoreException {
        Stream<List<String>> rows = tombstones.stream()
                .map(one -> List.of(
                        one.table(),
                        one.kind().name(),
                        one.key(),
                        one.sequence().toString()));
        if (stager != null && tombstones.size() >= WORTH_STAGING) {
            stager.write(
                    COLUMNS.stream().map(Stager.Field::text).toList(),
                    file -> file.add(rows),
                    statement,
                    SessionSettings.IMPATIENT);
            return;
        }
        PackedRows packed = new PackedRows(longestLiteral);
        for (List<String> row : rows.toList()) {
            PackedRows.Fields plain = new PackedRows.Fields();
            row.forEach(plain::plain);
            packed.add(plain);
        }
        String selected = HiveQl.list(COLUMNS.size(), field -> PackedRows.field(field) + " " + COLUMNS.get(field));
        for (String subquery : packed.subqueries(selected)) {
            hive.write(statement.apply(subquery));
        }
    }

    /** Makes rows with {@code row_key} and {@code seq} a source for {@link KeyedMerge}, without the settled ones. */
    public String withDeletes(TableId id, String rows) {
        return withDeletes(new Generations(List.of(id)), rows);
    }

    public String withDeletes(Generations generations, String rows) {
        return "(SELECT b.*, COALESCE(d.seq, '') deleted FROM " + rows + " b"
                + " LEFT JOIN " + newestDeletes(generations) + " d ON d.row_key = b.row_key"
                + joinSettled(generations, "b")
                + " WHERE " + isUnsettled("b.seq") + ")";
    }

    /**
     * Returns a subquery of those keyed rows that no tombstone stops, for {@link KeyedMerge#upserting}. It needs no job
     * to group the tombstones, but compares each row with every tombstone that is as new as the oldest row.
     */
    public String unstopped(Generations generations, String rows, Sequence oldest) {
        return "(SELECT b.* FROM " + rows + " b LEFT JOIN (SELECT " + generations.linkOfTombstone()
                + " link, kind, row_key, seq"
                + of(generations) + " AND seq >= " + HiveQl.literal(oldest.toString()) + ") d ON d.link = "
                + generations.linkOfRow("b")
                + " AND d.seq >= b.seq AND (d.row_key = b.row_key OR d.kind = 'SETTLED'"
                + generations.isLater("d.seq").map(" OR "::concat).orElse("") + ") WHERE d.seq IS NULL)";
    }

    private String newestDeletes(Generations generations) {
        return "(SELECT row_key, MAX(seq) seq" + of(generations) + " AND kind = 'DELETED' GROUP BY row_key)";
    }

    /**
     * Returns a subquery of {@code row_key, seq, place}: the rows that a keyless table gained, with equal ones counted
     * from 1.
     */
    public String addedRows(Generations generations) {
        return "(SELECT row_key, seq, ROW_NUMBER() OVER (PARTITION BY row_key ORDER BY seq) place"
                + " FROM (SELECT DISTINCT row_key, seq" + of(generations) + " AND kind = 'ADDED' AND "
                + RowSequences.ANY.includes("seq") + ") e)";
    }

    /** Returns a subquery of {@code row_key, removed}. It uses no window, because Hive 4.0.1 fails on sums over one. */
    public String removedCounts(Generations generations) {
        return "(SELECT row_key, COUNT(DISTINCT seq) removed" + of(generations)
                + " AND kind = 'REMOVED' GROUP BY row_key)";
    }

    /**
     * Joins to the rows of an alias their generation's SETTLED tombstone, for {@link #isUnsettled}. If there is a tombstone of a
     * later cut, all rows count as settled.
     */
    public String joinSettled(Generations generations, String alias) {
        Optional<String> later = generations.isLater("seq");
        return " LEFT JOIN (SELECT " + generations.linkOfTombstone() + " link, MAX("
                + later.map(test -> "IF(" + test + ", " + OVERTAKEN + ", seq)").orElse("seq") + ") seq"
                + of(generations)
                + " AND "
                + later.map(test -> "(kind = 'SETTLED' OR " + test + ")").orElse("kind = 'SETTLED'")
                + " GROUP BY " + generations.linkOfTombstone() + ") h ON h.link = " + generations.linkOfRow(alias);
    }

    /** Returns a WHERE clause for {@link #joinSettled} that gives no row if there is a tombstone of a later cut. */
    public static String unlessOvertaken(Generations generations) {
        return generations.next() == null ? "" : " WHERE COALESCE(h.seq, '') <> " + OVERTAKEN;
    }

    /** Comes after a merge. A tombstone of a later cut may have kept that from changing anything. */
    public void requireNotOvertaken(Generations generations) throws StoreException {
        Optional<String> later = generations.isLater("seq");
        if (later.isPresent()
                && !hive.query("SELECT 1" + of(generations) + " AND " + later.get() + " LIMIT 1")
                        .isEmpty()) {
            throw StoreException.overtaken();
        }
    }

    public static String isUnsettled(String sequence) {
        return sequence + " > COALESCE(h.seq, '')";
    }

    private String allSettled() {
        return "(SELECT table_id, MAX(seq) seq FROM " + quoted() + " WHERE kind = 'SETTLED' GROUP BY table_id)";
    }

    private String of(Generations generations) {
        return " FROM " + quoted() + " WHERE " + generations.condition();
    }

    public void discard(Set<TableId> tables) throws StoreException {

        if (!tables.isEmpty()) {
            hive.write("DELETE" + of(new Generations(List.copyOf(tables))));
        }
    }

    /**
     * Carries out {@link MirrorStore#sweep}. Of equal keyless rows, the first REMOVED tombstone cancels the first ADDED
     * one, and so on.
     */
    public Set<String> sweep() throws StoreException {
        Set<String> tables = new HashSet<>(
                hive.firstColumn("SELECT DISTINCT table_id FROM " + quoted() + " WHERE kind <> 'SETTLED'"));
        if (!tables.isEmpty()) {
            String numbered = "(SELECT table_id, kind, row_key, seq,"
                    + " ROW_NUMBER() OVER (PARTITION BY table_id, kind, row_key ORDER BY seq) place"
                    + " FROM (SELECT DISTINCT table_id, kind, row_key, seq FROM " + quoted()
                    + " WHERE kind IN ('ADDED', 'REMOVED') AND " + RowSequences.ANY.includes("seq") + ") d)";
            hive.write("MERGE INTO " + quoted()
                    + " t USING (SELECT DISTINCT e.table_id, e.kind, e.row_key, e.seq FROM " + quoted()
                    + " e JOIN " + allSettled() + " h ON h.table_id = e.table_id"
                    + " LEFT JOIN (SELECT a.table_id, a.row_key, a.seq, r.seq removed FROM " + numbered + " a JOIN "
                    + numbered
                    + " r ON r.table_id = a.table_id AND r.row_key = a.row_key AND r.place = a.place"
                    + " WHERE a.kind = 'ADDED' AND r.kind = 'REMOVED') p"
                    + " ON p.table_id = e.table_id AND p.row_key = e.row_key AND p.seq = e.seq"
                    + " WHERE (e.kind = 'SETTLED' AND e.seq < h.seq)"
                    + " OR (e.kind <> 'SETTLED' AND e.seq <= h.seq AND COALESCE(p.removed, '') <= h.seq)) s"
                    + " ON t.table_id = s.table_id AND t.kind = s.kind AND t.row_key = s.row_key AND t.seq = s.seq"
                    + " WHEN MATCHED THEN DELETE");
        }
        return tables;
    }

    private String quoted() {
        return name().quoted();
    }
}
