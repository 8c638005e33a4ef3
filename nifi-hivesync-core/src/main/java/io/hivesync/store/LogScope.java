package io.hivesync.store;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Part;
import io.hivesync.model.RowCounts;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What one sink writes to its change logs.
 *
 * @param suffix follows the name that the rules give
 * @param zone that of the days and hours of a new log in Hive
 */
public record LogScope(Set<Operation> operations, String suffix, ZoneId zone) {
    public static final LogScope USUAL = new LogScope(Set.of(Operation.values()), "_changes", ZoneOffset.UTC);

    public LogScope {
        operations = Set.copyOf(operations);
    }

    /** Returns whether its logs tell the present state of their tables. */
    public boolean isWhole() {
        return operations.equals(USUAL.operations);
    }

    /**
     * Returns the generation's id under its log's name with the suffix, so that two sinks keep their progress apart.
     */
    public TableId idOf(TableId generation) {
        Target target = generation.target();
        TableName table = target.existing() && suffix.equals(USUAL.suffix)
                ? target.table()
                : new TableName(target.table().database(), target.table().table() + suffix);
        Target named = new Target.Log(table, target.mode(), target.shards(), target.existing());
        return new TableId(
                generation.source(),
                new Naming(generation.firstName(), named, generation.first().since()),
                generation.created());
    }

    /**
     * Returns the batch as part of a chain that has only this scope's operations, so that the sink does not wait for
     * batches that are routed elsewhere. Returns empty if all that the sink needs of it is in another part.
     */
    public Optional<Batch> narrow(Batch batch) {
        TableId id = idOf(batch.table());
        Part part = batch.part();
        if (part != null) {
            Set<Operation> needed = EnumSet.copyOf(part.all());
            needed.retainAll(operations);
            if (!needed.isEmpty() && !needed.contains(part.operation())) {
                return Optional.empty();
            }
            part = needed.isEmpty() ? null : new Part(part.operation(), needed);
        }
        long previous = operations.stream()
                .mapToLong(one -> batch.lastWith().getOrDefault(one, 0L))
                .max()
                .orElse(0);
        List<Change> changes = batch.changes().stream()
                .filter(change -> operations.contains(change.operation()))
                .toList();
        return Optional.of(new Batch(
                id,
                id.first(),
                batch.definition(),
                isWhole() ? batch.coverage() : batch.coverage().following(previous),
                changes,
                part,
                batch.lastWith(),
                isWhole() ? batch.tally() : RowCounts.of(batch.definition(), changes),
                null,
                List.of()));
    }
}
