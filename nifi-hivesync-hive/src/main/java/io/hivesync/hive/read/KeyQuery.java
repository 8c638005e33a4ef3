package io.hivesync.hive.read;

import com.google.common.collect.Iterables;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.model.Change;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Asks Hive for whole rows by the identities that their table stores. */
public record KeyQuery(HiveSession hive, MirrorTable table) {
    /** Hive answers a list of up to this many without a join, and often without a job. */
    private static final int LONGEST_LIST = 500;

    public List<MergePlan.Shaped> find(Set<String> keys) throws StoreException {
        TableDefinition definition = table.layout().table();
        MirrorQueries rows = MirrorFinder.ofPlain(table, definition).orElseThrow();
        SourceValues values = new SourceValues(rows, definition.allColumns());
        String key = "c." + HiveQl.identifier(MirrorLayout.KEY);
        String select = "SELECT " + key + " k, " + rows.sequence("c") + " s, " + values.selected() + " FROM "
                + rows.from() + " c";
        List<MergePlan.Shaped> found = new ArrayList<>();
        for (String condition : conditionsOf(key, keys)) {
            for (List<String> texts : hive.query(select + condition)) {
                Row row = values.rowOf(
                        texts.subList(2, texts.size()),
                        new Object[definition.columns().size()]);
                Sequence sequence = RowSequences.ANY.parse(texts.get(1)).orElse(Sequence.NONE);
                found.add(new MergePlan.Shaped(texts.get(0), definition, new Change(Operation.INSERT, sequence, row)));
            }
        }
        table.requireUnchanged(hive);
        return found;
    }

    private Iterable<String> conditionsOf(String column, Set<String> keys) throws StoreException {
        if (keys.size() <= LONGEST_LIST
                && keys.stream().mapToInt(String::length).sum() < hive.longestLiteral()) {
            return List.of(" WHERE " + column + " IN (" + HiveQl.list(keys, HiveQl::literal) + ")");
        }
        PackedRows packed = new PackedRows(hive.longestLiteral());
        keys.forEach(key -> packed.add(new PackedRows.Fields().plain(key)));
        // The range lets Hive skip row groups.
        String range = " WHERE " + column + " BETWEEN " + HiveQl.literal(Collections.min(keys)) + " AND "
                + HiveQl.literal(Collections.max(keys));
        return Iterables.transform(
                packed.subqueries(PackedRows.field(0) + " wanted"),
                some -> " JOIN " + some + " w ON " + column + " = w.wanted" + range);
    }
}
