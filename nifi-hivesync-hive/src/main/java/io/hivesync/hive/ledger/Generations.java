package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import java.util.Collection;
import java.util.List;

/** The generations whose tombstones one statement reads: a table's own, or those of several shards, one of each. */
public record Generations(List<TableId> all) {
    // Sequences of one generation share their epoch.
    private static final int EPOCH_LENGTH = 12;

    public static Generations of(Collection<MergePlan> plans) {
        return new Generations(plans.stream().map(MergePlan::table).toList());
    }

    String condition() {
        return all.stream().map(id -> HiveQl.literal(id.key())).collect(joining(", ", "table_id IN (", ")"));
    }

    /**
     * Returns an expression of a tombstone that equals {@link #linkOfRow} for the rows of its generation. Strict mode
     * refuses a join without such an equality.
     */
    String linkOfTombstone() {
        return link("table_id", "seq");
    }

    String linkOfRow(String alias) {
        return link(alias + ".row_key", alias + ".seq");
    }

    private String link(String key, String sequence) {
        TableId any = all.get(0);
        return any.target().shards()
                ? "SUBSTR(" + key + ", 1, " + RowKey.prefixOfShard(any).length() + ")"
                : "SUBSTR(" + sequence + ", 1, " + EPOCH_LENGTH + ")";
    }
}
