package io.hivesync.hive.ledger;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.Delta;
import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.KeySearch;
import io.hivesync.hive.acid.TableReader;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.model.Sequence;
import io.hivesync.store.MergePlan;
import io.hivesync.store.Tombstone;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The tombstone table's files, as one transaction sees them. */
public record StoredTombstones(AcidTransaction transaction, AcidTable table) {
    private static final int TABLE = TombstoneTable.COLUMNS.indexOf("table_id");
    private static final int KIND = TombstoneTable.COLUMNS.indexOf("kind");
    private static final int KEY = TombstoneTable.COLUMNS.indexOf("row_key");
    private static final int SEQUENCE = TombstoneTable.COLUMNS.indexOf("seq");

    /** Returns the tombstones that {@link RowEdits#of} needs, given that none before this sequence matters. */
    public List<Tombstone> find(List<MergePlan> plans, Sequence since, Consumer<DeltaCount> deltaCounts)
            throws IOException {
        List<String> generations = new ArrayList<>();
        List<String> keys = new ArrayList<>();
        for (MergePlan plan : plans) {
            plan.rows().forEach(row -> keys.add(row.key()));
            // SETTLED tombstones have the empty key.
            keys.add("");
            generations.addAll(
                    Collections.nCopies(plan.rows().size() + 1, plan.table().key()));
        }
        Map<String, Object> generationTexts = new HashMap<>();
        Object sinceText = KeySearch.text(since.toString());
        List<Tombstone> found = new ArrayList<>();
        try (TableReader reader = new TableReader(transaction, table, "", List.of(TABLE, KEY, SEQUENCE))) {
            KeySearch.Values values = (key, part) -> part == 0
                    ? generationTexts.computeIfAbsent(generations.get(key), KeySearch::text)
                    : KeySearch.text(keys.get(key));
            KeySearch search = new KeySearch(keys.size(), List.of(TABLE, KEY), values);
            List<FoundRow> hits = reader.find(search, group -> group.mayReach(SEQUENCE, sinceText));
            // Version 1.0.0 noted rows that were inserted by hand too, with whatever they had for a sequence.
            reader.read(hits, List.of(KIND, SEQUENCE), (hit, columns) -> {
                String kind = String.valueOf(Vectors.key(columns[0], hit.position()));
                Optional<Sequence> sequence = RowSequences.ANY.parse(Vectors.key(columns[1], hit.position()));
                sequence.ifPresent(written -> found.add(new Tombstone(
                        generations.get(hit.key()), Tombstone.Kind.valueOf(kind), keys.get(hit.key()), written)));
            });
            deltaCounts.accept(reader.deltas(""));
        }
        return found;
    }

    public void add(List<Tombstone> tombstones) throws IOException {
        if (tombstones.isEmpty()) {
            return;
        }
        try (Delta delta = Delta.of(transaction, table)) {
            for (Tombstone tombstone : tombstones) {
                delta.insert(0, (columns, position) -> {
                    Vectors.setText(columns[TABLE], position, tombstone.table());
                    Vectors.setText(columns[KIND], position, tombstone.kind().name());
                    Vectors.setText(columns[KEY], position, tombstone.key());
                    Vectors.setText(
                            columns[SEQUENCE], position, tombstone.sequence().toString());
                });
            }
        }
    }
}
