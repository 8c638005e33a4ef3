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
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.IntStream;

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

    /** Those of its key, or all where it has none. */
    List<Integer> identityPlaces() {
        return definition.hasKey() ? definition.key() : allPlaces();
    }

    List<Integer> allPlaces() {
        return IntStream.range(0, definition.columns().size()).boxed().toList();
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
        StringJoiner text = new StringJoiner(",");
        for (int place = 0; place < definition.columns().size(); place++) {
            text.add(ValueText.inRow(definition.columns().get(place).type(), row.get(place), zone));
        }
        return text.toString();
    }

    /** Its key, or all its text where the table has none. */
    String identityOf(Row row, ZoneId zone) {
        return definition.hasKey() ? RowKey.ofKeyed(definition, row) : textOf(row, zone);
    }
}
