package io.hivesync.model;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some of one table's changes, with all that is needed to apply them in any order. It may hold none.
 *
 * @param part null unless these are only the changes of one operation, and the others travel apart
 * @param lastWith for a change log, the number of the last earlier batch that had each operation
 * @param tally of its changes
 * @param cut null if the table is not shown only as of a cut
 * @param cascades what foreign keys have done between its changes. Each part has all of them.
 */
public record Batch(
        TableId table,
        Naming naming,
        TableDefinition definition,
        Coverage coverage,
        List<Change> changes,
        @Nullable Part part,
        Map<Operation, Long> lastWith,
        RowCounts tally,
        @Nullable Cut cut,
        List<Cascade> cascades) {

    public Batch(
            TableId table,
            Naming naming,
            TableDefinition definition,
            Coverage coverage,
            List<Change> changes,
            @Nullable Part part,
            Map<Operation, Long> lastWith) {
        this(
                table,
                naming,
                definition,
                coverage,
                changes,
                part,
                lastWith,
                RowCounts.of(definition, changes),
                null,
                List.of());
    }

    public Batch(TableId table, Naming naming, TableDefinition definition, Coverage coverage, List<Change> changes) {
        this(table, naming, definition, coverage, changes, null, Map.of());
    }

    public Batch withoutChanges() {
        return new Batch(table, naming, definition, coverage, List.of(), part, lastWith)
                .at(cut)
                .with(cascades);
    }

    public Batch at(@Nullable Cut place) {
        return new Batch(table, naming, definition, coverage, changes, part, lastWith, tally, place, cascades);
    }

    public Batch with(List<Cascade> others) {
        return new Batch(table, naming, definition, coverage, changes, part, lastWith, tally, cut, others);
    }

    /** Returns whether it applies only after the batches before it. Any other applies as soon as it arrives. */
    public boolean waitsItsTurn() {
        return cut != null || table.target().keepsPast();
    }

    public Set<Operation> operations() {
        Set<Operation> operations = EnumSet.noneOf(Operation.class);
        changes.forEach(change -> operations.add(change.operation()));
        return operations;
    }

    /** Returns one batch for each operation. A sink's watermark passes this batch once it has applied them all. */
    public Map<Operation, Batch> splitByOperation() {
        Set<Operation> all = operations();
        Map<Operation, Batch> parts = new EnumMap<>(Operation.class);
        for (Operation operation : all) {
            List<Change> some = changes.stream()
                    .filter(change -> change.operation() == operation)
                    .toList();
            Part part = new Part(operation, all);
            parts.put(
                    operation,
                    all.size() == 1
                            ? this
                            : new Batch(table, naming, definition, coverage, some, part, lastWith)
                                    .at(cut)
                                    .with(cascades));
        }
        return parts;
    }
}
