package io.hivesync.hive.write;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.MirrorValues;
import io.hivesync.hive.layout.RowPacker;
import io.hivesync.hive.layout.Stager;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.store.MergePlan;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Changes as the rows of a staged file, and the subquery that gives them the columns of {@link RowPacker#columns()}. */
final class StagedChanges {
    private final List<Stager.Field> fields =
            new ArrayList<>(List.of(Stager.Field.text("row_key"), Stager.Field.text("seq")));
    private final StringJoiner selected = new StringJoiner(", ", "row_key, seq, ", ", rescued");
    private final MirrorValues values;

    StagedChanges(List<MirrorLayout.Slot> slots, MirrorTable table, Dialect dialect) {
        values = new MirrorValues(slots, table.owner().zone(), dialect);
        for (MirrorLayout.Slot slot : slots) {
            // Older readers shift ORC's times by their zone and calendar. Hive's parsing of text is exact, but slow.
            boolean asText = dialect.major() < 4 && slot.type().matches("DATE|TIMESTAMP");
            String name = "c" + slot.id();
            fields.add(asText ? Stager.Field.text(name) : new Stager.Field(name, slot.type()));
            selected.add((asText ? "CAST(" + name + " AS " + slot.type() + ")" : name) + " " + RowPacker.alias(slot));
        }
        fields.add(Stager.Field.text("rescued"));
    }

    List<Stager.Field> fields() {
        return fields;
    }

    List<@Nullable Object> row(MergePlan.Shaped shaped) {
        FittedRow own = values.of(shaped);
        List<@Nullable Object> row = new ArrayList<>(fields.size());
        row.add(shaped.key());
        row.add(shaped.change().sequence());
        row.addAll(own.values());
        row.add(own.rescuedText());
        return row;
    }

    String subquery(String table) {
        return "(SELECT " + selected + " FROM " + table + ")";
    }
}
