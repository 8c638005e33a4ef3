package io.hivesync.mysql.schema;

import io.hivesync.mysql.value.SourceColumn;
import java.util.List;

/**
 * A unique index of plain columns. Other indexes do not matter to capture.
 *
 * @param columns their ids
 * @param ordered false for a hash, which gives no order to page by
 */
public record UniqueIndex(String name, List<Integer> columns, boolean ordered) {
    public static final String PRIMARY = "PRIMARY";

    /** The server adds the end of a row's version to each unique index. Current rows are unique without it. */
    public UniqueIndex amongCurrentRows(List<SourceColumn> all) {
        List<Integer> ends = all.stream()
                .filter(column -> column.filling() == SourceColumn.Filling.ROW_END)
                .map(SourceColumn::id)
                .toList();
        return new UniqueIndex(
                name, columns.stream().filter(id -> !ends.contains(id)).toList(), ordered);
    }

    boolean isPrimary() {
        return name.equalsIgnoreCase(PRIMARY);
    }
}
