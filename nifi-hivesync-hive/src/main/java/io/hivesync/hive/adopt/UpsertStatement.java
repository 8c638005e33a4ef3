package io.hivesync.hive.adopt;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.KeyedMerge;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Change;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Fits {@link KeyedMerge} to a user's table, which may have partitions, buckets and columns that are left out. */
public final class UpsertStatement {
    private static final int FIRST_COLUMN = 3;

    private final UserTable table;
    private final List<TableColumn> key;
    private final List<TableColumn> named;
    private final boolean sequenced;
    private final boolean wide;

    /** These named columns may change, and Hive cannot update them in place. In a very wide row that is all of them. */
    private final List<TableColumn> placing;

    public UpsertStatement(UserTable table, List<TableColumn> key, List<TableColumn> named, boolean sequenced) {
        this.table = table;
        this.key = key;
        this.named = named;
        this.sequenced = sequenced;
        this.wide = named.size() - key.size() > KeyedMerge.WIDEST_UPDATE;
        this.placing = named.stream()
                .filter(column -> (wide || table.places(column)) && !key.contains(column))
                .toList();
    }

    /** Refuses an upsert that would write NULL into columns that it leaves out, although the table has DEFAULT values. */
    public UpsertStatement withDefaults() throws StoreException {
        if (!placing.isEmpty()
                && table.hasDefaults()
                && !table.columnsBesides(named).isEmpty()) {
            throw StoreException.permanent("Rows of " + table.name() + " are replaced whole when "
                    + placing.get(0).name()
                    + " changes, and such an upsert cannot apply the table's DEFAULT values. Name every column.");
        }
        return this;
    }

    /** Unpacks the fields key, sequence and operation, and then the named columns. */
    public String selectList() {
        String values = HiveQl.list(
                named.size(), i -> named.get(i).type().unpack(FIRST_COLUMN + i) + " " + alias(named.get(i)));
        return PackedRows.field(0) + " row_key, " + PackedRows.field(1) + " seq, " + values;
    }

    public Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(table.writeSettings());
        if (!placing.isEmpty()) {
            // Rows that already share a key would multiply in the join that finds moves.
            settings.put("hive.merge.cardinality.check", "true");
        }
        return settings;
    }

    public String of(String source) {
        StringJoiner assignments = new StringJoiner(", ");
        StringJoiner inserted = new StringJoiner(", ");
        for (TableColumn column : table.columns()) {
            boolean sequence = sequenced && column.isSequence();
            String field = sequence ? "s.seq" : "s." + alias(column);
            boolean rescued = named.contains(column) && !column.type().isPlain() && !sequence;
            String value = rescued ? FittedRow.rescuedMap(field) : field;
            boolean given = named.contains(column) || sequence;
            if (given && !wide && !key.contains(column) && !table.places(column)) {
                assignments.add(column.quoted() + " = " + value);
            }
            inserted.add(given || !placing.isEmpty() ? value : defaultOf(column));
        }
        KeyedMerge merge = new KeyedMerge(
                table.name(), same(key, "t", "=", "s"), sequenceOf("t"), assignments.toString(), inserted.toString());
        if (placing.isEmpty()) {
            return merge.of(source);
        }
        String selected = "n.seq, n.deleted, "
                + HiveQl.list(
                        table.columns(),
                        column -> (named.contains(column) ? "n." + alias(column) : "o." + column.quoted()) + " "
                                + alias(column));
        String replaces = "o." + key.get(0).quoted() + " IS NOT NULL"
                + (wide ? "" : " AND NOT (" + same(placing, "o", "<=>", "n") + ")");
        return merge.replacing(source, selected, same(key, "o", "=", "n"), sequenceOf("o"), replaces);
    }

    // Hive 2 has neither column defaults nor the keyword DEFAULT.
    private String defaultOf(TableColumn column) {
        return table.hasDefaults() || !column.type().isPlain() ? "DEFAULT" : "CAST(NULL AS " + column.type() + ")";
    }

    // A row without a sequence is older than every change.
    private String sequenceOf(String row) {
        return sequenced ? RowSequences.ANY.orOldest(row + "." + HiveQl.identifier(TableColumn.SEQUENCE)) : "''";
    }

    private String same(List<TableColumn> columns, String row, String operator, String source) {
        return columns.stream()
                .map(column -> row + "." + column.quoted() + " " + operator + " " + source + "." + alias(column))
                .collect(joining(" AND "));
    }

    private String alias(TableColumn column) {
        return "c" + table.columns().indexOf(column);
    }

    /** Packs the three fields that {@link #selectList} expects before a row's values. */
    public static PackedRows.Fields leadingFields(String key, Change change) {
        return new PackedRows.Fields()
                .plain(key)
                .plain(change.sequence().toString())
                .plain(change.operation().label());
    }
}
