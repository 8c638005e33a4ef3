package io.hivesync.mysql.catalog;

import io.hivesync.model.TableName;
import java.util.List;
import java.util.function.Predicate;

/** A foreign key, with its columns' names in lower case. */
public record ForeignKey(
        TableName parent,
        List<String> referenced,
        TableName child,
        List<String> columns,
        Action onDelete,
        Action onUpdate) {
    /** What becomes of the child's rows. */
    public enum Action {
        NONE,
        CASCADE,
        SET_NULL
    }

    /** Tells whether a change that it makes can go on through a foreign key that refers to its child. */
    public boolean leadsTo(ForeignKey next) {
        return (onDelete == Action.CASCADE && next.onDelete != Action.NONE)
                || ((onDelete == Action.SET_NULL || onUpdate != Action.NONE)
                        && next.followsUpdateOf(columns::contains));
    }

    boolean followsUpdateOf(Predicate<String> column) {
        return onUpdate != Action.NONE && referenced.stream().anyMatch(column);
    }
}
