package io.hivesync.verify;

import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.store.ValueText;
import java.time.ZoneId;
import java.util.OptionalInt;

/** A mirrored table as capture knew it when its comparison began. */
record VerifiedTable(
        TableName name, SourceTable shape, CaptureState.StoredGeneration generation, TableDefinition definition) {
    /** Refuses a table that is stopped or being copied, since its mirror is not expected to be complete. */
    static VerifiedTable of(CaptureState.Table table) throws CannotCompare {
        SourceTable shape = table.shape();
        CaptureState.StoredGeneration generation = table.generation();
        if (!table.problem().isEmpty()) {
            throw new CannotCompare(table.problem());
        }
        if (shape == null
                || generation == null
                || generation.chain().copy() != null
                || table.flags().contains(CaptureState.Flag.COPY_WANTED)) {
            throw new CannotCompare("It is being copied.");
        }
        return new VerifiedTable(
                table.name(), shape, generation, generation.selection().definitionOf(shape));
    }

    TableId id() {
        return generation.id();
    }

    /** Returns false if the table has been altered, truncated or copied again, which changes rows without an event for each. */
    boolean hasOnlyRowChangesUpTo(VerifiedTable now) {
        return generation.id().equals(now.generation.id())
                && definition.version() == now.definition.version()
                && generation.chain().floor().equals(now.generation.chain().floor());
    }

    SourceColumn column(int place) {
        return shape.columns().get(shape.placeOf(definition.columns().get(place).id()));
    }

    /** Returns the index of the key's first column if that is an integer. The source can then read ranges of it by the key's index. */
    OptionalInt rangeColumn() {
        Integer place = shape.hasKey()
                        && shape.keyColumns().get(0).type().integerBits() > 0
                        && !generation.selection().masksAnyOf(shape.keyIds().subList(0, 1))
                ? definition.places().get(shape.keyColumns().get(0).id())
                : null;
        return place == null ? OptionalInt.empty() : OptionalInt.of(place);
    }

    /** Returns the row's {@link ValueText}s, separated by commas. */
    String textOf(Row row, ZoneId zone) {
        return ValueText.ofRow(definition, definition.allColumns(), row, zone);
    }

    /** Returns the row's key, or its whole text if the table has no key. */
    String identityOf(Row row, ZoneId zone) {
        return definition.hasKey() ? RowKey.ofKeyed(definition, row) : textOf(row, zone);
    }
}
