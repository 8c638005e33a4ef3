package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The generations whose tombstones one statement reads: a table's own, or those of several shards, one of each.
 *
 * @param next the first transaction after the cut that the statement commits, or null if it has no cut
 */
public record Generations(List<TableId> all, @Nullable Sequence next) {
    // Sequences of one generation share their epoch.
    private static final int EPOCH_LENGTH = 12;

    public Generations(List<TableId> all) {
        this(all, null);
    }

    public static Generations of(List<MergePlan> plans) {
        return new Generations(
                plans.stream().map(MergePlan::table).toList(), plans.get(0).next());
    }

    /** Returns the condition that a tombstone with this sequence belongs to a later cut, if the rows have a cut. */
    Optional<String> isLater(String sequence) {
        return Optional.ofNullable(next)
                .map(first -> sequence + " BETWEEN " + HiveQl.literal(first.toString()) + " AND "
                        + HiveQl.literal(first.endOfEpoch().toString()));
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
        return any.target().namesOrigins()
                ? "SUBSTR(" + key + ", 1, " + RowKey.prefixOfShard(any).length() + ")"
                : "SUBSTR(" + sequence + ", 1, " + EPOCH_LENGTH + ")";
    }
}
