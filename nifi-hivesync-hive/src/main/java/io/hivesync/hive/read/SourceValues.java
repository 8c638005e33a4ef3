package io.hivesync.hive.read;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import io.hivesync.model.Row;
import io.hivesync.store.ValueText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of a table as values of the source that give the very same row when they are written again.
 *
 * @param places indexes into the definition's columns
 */
record SourceValues(MirrorQueries rows, List<Integer> places) {
    /** Returns the select list, for the alias {@code c}. */
    String selected() {
        return HiveQl.list(places, place -> "CONCAT('" + ValueText.PRESENT + "', " + textOf(place) + ") c" + place);
    }

    /** Fills in those of a row's values that it lacks, from what the select list has given. */
    Row rowOf(List<String> texts, @Nullable Object[] values) {
        for (int i = 0; i < places.size(); i++) {
            String text = texts.get(i);
            int place = places.get(i);
            if (values[place] == null && !text.isEmpty()) {
                values[place] = parse(place, text.substring(ValueText.PRESENT.length()));
            }
        }
        return Row.of(values);
    }

    private ColumnType typeOf(int place) {
        return rows.definition().columns().get(place).type();
    }

    // A ValueText leaves out what only a comparison can do without: the sign of a zero, and the zeros that end a
    // fraction.
    private String textOf(int place) {
        String column = rows.column("c", place);
        return switch (typeOf(place)) {
            case FLOAT, DOUBLE -> "CAST(CAST(" + column + " AS DOUBLE) AS STRING)";
            case DECIMAL -> "CONCAT(" + column + ", '')";
            case DATETIME, TIMESTAMP -> "COALESCE(CAST(" + column + " AS STRING), " + rows.rescued("c", place) + ")";
            default -> rows.text("c", place, value -> "hex(" + value + ")");
        };
    }

    private Object parse(int place, String text) {
        return switch (typeOf(place)) {
            case FLOAT, DOUBLE -> typeOf(place).parse(text);
            case TIMESTAMP -> HiveTimes.inUtc(text, rows.zone());
            default -> ValueText.parse(typeOf(place), text, rows.zone());
        };
    }
}
