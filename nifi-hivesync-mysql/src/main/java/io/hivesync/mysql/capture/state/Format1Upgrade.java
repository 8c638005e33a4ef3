package io.hivesync.mysql.capture.state;

import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import java.util.EnumSet;
import java.util.Set;

/**
 * Brings a table from a state of format 1 up to date. That format's shapes hold no engine, which the next check of the
 * shape adds.
 */
final class Format1Upgrade {
    static final String NUMBER = "1";

    private Format1Upgrade() {}

    static CaptureState.Table upgraded(CaptureState.Table table) {
        Set<CaptureState.Flag> flags = EnumSet.of(CaptureState.Flag.UNSEEN_DATES);
        flags.addAll(table.flags());
        SourceTable shape = table.shape();
        CaptureState.StoredGeneration generation = table.generation();
        if (shape == null
                || generation == null
                || shape.keyColumns().stream().noneMatch(column -> column.type().hasAmbiguousLabels())) {
            return new CaptureState.Table(table.name(), shape, generation, flags, table.ruled(), table.problem());
        }
        // The mirror knows such rows by their labels alone, so the generation keeps its old definition until a copy
        // replaces it.
        TableDefinition now = generation.selection().definitionOf(shape);
        boolean keyBytes = now.keyBytes()
                && shape.keyColumns().stream()
                        .map(SourceColumn::type)
                        .anyMatch(type -> type.labels().isEmpty() && type.textCanBeAmbiguous());
        TableDefinition then = new TableDefinition(
                now.version(), now.columns(), now.key(), keyBytes, now.comment(), now.placement(), now.firstAdded());
        flags.remove(CaptureState.Flag.UNCONFIRMED);
        flags.add(CaptureState.Flag.COPY_WANTED);
        CaptureState.StoredGeneration kept = StateCodec.withDefinition(generation, then);
        return new CaptureState.Table(table.name(), null, kept, flags, table.ruled(), table.problem());
    }
}
