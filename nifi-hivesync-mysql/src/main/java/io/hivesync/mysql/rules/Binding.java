package io.hivesync.mysql.rules;

import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.schema.SourceTable;

/**
 * The rules, applied to one shape of a table.
 *
 * @param shape without the values that left-out columns were added with
 */
public record Binding(SourceTable shape, RuledColumns columns, Selection selection) {
    /** Tells whether it leaves out a column that rows of this earlier definition had. */
    public boolean leavesOutOf(TableDefinition earlier) {
        return shape.columns().stream()
                .filter(column -> selection.leftOut().contains(column.id()))
                .anyMatch(column -> earlier.columns().stream().anyMatch(old -> column.isNamed(old.name())));
    }

    public TableDefinition definition() {
        return selection.definitionOf(shape);
    }
}
