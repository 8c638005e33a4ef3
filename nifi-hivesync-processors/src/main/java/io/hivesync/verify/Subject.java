package io.hivesync.verify;

import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.store.ValueText;
import java.time.ZoneId;
import java.util.OptionalInt;

/** A mirrored table as capture knew it when its comparison began. */
record Subject(TableName name, SourceTable shape, CaptureState.StoredGeneration life, TableDefinition definition) {
    /** Refuses one whose mirror is not meant to be whole at this moment. */
    static Subject of(CaptureState.Table table) throws Unchecked {
        SourceTable shape = table.shape();
        CaptureState.StoredGeneration life = table.generation();
        if (!table.problem().isEmpty()) {
            throw new Unchecked(table.problem());
        }
        if (shape == null
                || life == null
                || life.chain().copy() != null
                || table.flags().contains(CaptureState.Flag.COPY_WANTED)) {
            throw new Unchecked("It is being copied.");
        }
        return new Subject(table.name(), shape, life, life.selection().definitionOf(shape));
    }

    /** Whether only its rows have changed since, each by a change of its own. */
    boolean isStill(Subject now) {
        return life.id().equals(now.life.id())
                && definition.version() == now.definition.version()
                && life.chain().floor().equals(now.life.chain().floor());
    }

    SourceColumn column(int place) {
        return shape.columns().get(shape.placeOf(definition.columns().get(place).id()));
    }

    /** The place of an integer that leads the source's key, and so has an index to take ranges by. */
    OptionalInt rangeColumn() {
        Integer place = shape.hasKey() && shape.keyColumns().get(0).type().integerBits() > 0
                ? definition.places().get(shape.keyColumns().get(0).id())
                : null;
        return place == null ? OptionalInt.empty() : OptionalInt.of(place);
    }

    /** Its {@link ValueText}s between commas. */
    String textOf(Row row, ZoneId zone) {
        return ValueText.ofRow(definition, definition.allColumns(), row, zone);
    }

    /** Its key, or all its text where the table has none. */
    String identityOf(Row row, ZoneId zone) {
        return definition.hasKey() ? RowKey.ofKeyed(definition, row) : textOf(row, zone);
    }
}
