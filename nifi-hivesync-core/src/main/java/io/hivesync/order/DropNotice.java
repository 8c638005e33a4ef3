package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.Coverage;
import io.hivesync.model.Naming;
import io.hivesync.model.Phase;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.List;

/**
 * What capture needs to repeat that a table generation has ended. No later batch would show the loss of the one that said so.
 *
 * @param last the coverage of that batch
 */
public record DropNotice(TableId table, Naming naming, Coverage last) {
    public static DropNotice of(Batch last) {
        return new DropNotice(last.table(), last.naming(), last.coverage());
    }

    public Batch toBatch(long number, long sourceTime) {
        // A table that takes its batches in order would wait for ever for one that was lost before its drop.
        Coverage coverage = new Coverage(
                table.target().keepsPast() ? 0 : last.number(),
                number,
                last.settled(),
                last.floor(),
                Phase.DROPPED,
                sourceTime);
        return new Batch(table, naming, TableDefinition.NONE, coverage, List.of());
    }
}
