package io.hivesync.columns;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Names;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.Target;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The columns that a {@link Target.Kept} has beside those of a table of shards. Their times are in UTC. */
public final class KeptColumns {
    public static final String VALID_FROM = Names.OWN_PREFIX + "valid_from";
    public static final String VALID_TO = Names.OWN_PREFIX + "valid_to";
    public static final String DELETED_AT = Names.OWN_PREFIX + "deleted_at";
    public static final String OP = Names.OWN_PREFIX + "op";
    public static final String LIFE = Names.OWN_PREFIX + "life";

    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private KeptColumns() {}

    /** Returns a shape that has only these columns, for {@link ShardColumns#joined}. */
    public static TableDefinition of(Target target) {
        List<Column> columns = new ArrayList<>(List.of(ShardColumns.SOURCE));
        BiConsumer<String, String> time = (name, comment) ->
                columns.add(new Column(columns.size(), name, ColumnType.DATETIME, 0, 0, comment, null));
        BiConsumer<String, String> text =
                (name, comment) -> columns.add(new Column(columns.size(), name, ColumnType.TEXT, 0, 0, comment, null));
        if (target.mode() == Target.Mode.HISTORY) {
            time.accept(VALID_FROM, "When the row got these values, in UTC");
            time.accept(VALID_TO, "When it lost them, in UTC. NULL for the present version");
            text.accept(OP, "What made this version: insert, update, copy or repair");
        } else {
            time.accept(DELETED_AT, "When the row was deleted, in UTC. NULL while the source has it");
        }
        text.accept(LIFE, "Tells whether its values are older than a mask");
        return new TableDefinition(0, columns, List.of(0), true, "");
    }

    /** Returns the column that is NULL in the rows which the source has now. */
    public static String endOf(Target target) {
        return target.mode() == Target.Mode.HISTORY ? VALID_TO : DELETED_AT;
    }

    /** Returns the index of a column in a table's definition, or -1. */
    public static int placeOf(String name, TableDefinition table) {
        return Iterables.indexOf(table.columns(), column -> column.name().equals(name));
    }

    public static String timeOf(long epochMillis) {
        return SECONDS.format(Instant.ofEpochMilli(epochMillis));
    }

    /** Returns the later of a time and a stored one, which may be NULL. */
    public static String notBefore(String time, @Nullable Object stored) {
        return stored == null ? time : Comparators.max(time, RowKey.withoutEndZeros(stored.toString()));
    }
}
