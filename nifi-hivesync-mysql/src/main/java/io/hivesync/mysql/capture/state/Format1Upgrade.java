package io.hivesync.mysql.capture.state;

import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import java.util.EnumSet;
import java.util.Set;

/** Brings a table from a state of format 1 up to date. That format's shapes hold no engine, so {@link TrackedTable} has the catalog asked. */
final class Format1Upgrade {
    static final String NUMBER = "1";

    private Format1Upgrade() {}

    static CaptureState.Table upgraded(CaptureState.Table table) {
        Set<CaptureState.Flag> marks = EnumSet.of(CaptureState.Flag.UNSEEN_DATES);
        marks.addAll(table.flags());
        SourceTable shape = table.shape();
        CaptureState.StoredGeneration life = table.generation();
        if (shape == null
                || life == null
                || shape.keyColumns().stream().noneMatch(column -> column.type().hasAmbiguousLabels())) {
            return new CaptureState.Table(table.name(), shape, life, marks, table.ruled(), table.problem());
        }
        // Its mirror knows rows by their labels alone. That life keeps its definition until a copy replaces it.
        TableDefinition now = life.selection().definitionOf(shape);
        boolean keyBytes = now.keyBytes()
                && shape.keyColumns().stream()
                        .map(SourceColumn::type)
                        .anyMatch(type -> type.labels().isEmpty() && type.textCanBeAmbiguous());
        TableDefinition then = new TableDefinition(
                now.version(), now.columns(), now.key(), keyBytes, now.comment(), now.placement(), now.firstAdded());
        marks.remove(CaptureState.Flag.UNCONFIRMED);
        marks.add(CaptureState.Flag.COPY_WANTED);
        return new CaptureState.Table(
                table.name(),
                null,
                new CaptureState.StoredGeneration(life.id(), then, life.selection(), life.chain(), life.rest()),
                marks,
                table.ruled(),
                table.problem());
    }
}
