package io.hivesync.mysql.rules;

import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.schema.SourceTable;

/**
 * The rules, applied to one shape of a table.
 *
 * @param shape without the values that left-out or masked columns were added with
 */
public record Binding(SourceTable shape, RuledColumns columns, Selection selection) {
    /** Tells whether it leaves out or masks a column whose values went out otherwise, in rows of this definition and selection. */
    public boolean hidesMoreThan(TableDefinition earlier, Selection then) {
        return earlier.columns().stream()
                .anyMatch(old -> shape.columns().stream()
                        .filter(column -> Names.areOfOneColumn(column.name(), then.sourceNameOf(old.name())))
                        .anyMatch(column -> {
                            Selection.Masked masked = selection.masks().get(column.id());
                            return selection.leftOut().contains(column.id())
                                    || (masked != null
                                            && !masked.agreesWith(then.masks().get(old.id())));
                        }));
    }

    public TableDefinition definition() {
        return selection.definitionOf(shape);
    }
}
