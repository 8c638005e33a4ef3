package io.hivesync.hadoop.metastore;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.columns.Repertoire;
import io.hivesync.model.Column;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds out which characters the metastore holds, by storing some in a scratch table and reading them back. It does so only for text
 * beyond latin1, and once. Sites often convert the columns for comments alone, so each kind of text is tried by itself.
 */
public final class MetastoreCharset {
    /** Stores a sample as one kind of text, and returns whether it reads back. */
    public interface Scratch {
        boolean holds(Text text, String sample) throws StoreException;
    }

    /** The kinds of text, each of which the metastore has in another column. */
    public enum Text {
        COLUMN_NAMES,
        COLUMN_COMMENTS,
        TABLE_COMMENTS
    }

    private record Trial(Text text, Repertoire repertoire) {}

    private final Scratch scratch;
    private final Consumer<String> warnings;
    private final Map<Trial, Boolean> outcomes = new HashMap<>();

    public MetastoreCharset(Scratch scratch, Consumer<String> warnings) {
        this.scratch = scratch;
        this.warnings = warnings;
    }

    /** Returns the usual naming if the metastore holds these new names, and otherwise the one that it does hold. */
    public ColumnNaming naming(ColumnNaming usual, Stream<String> names) throws StoreException {
        return Repertoire.of(names) == Repertoire.LATIN1 || holds(new Trial(Text.COLUMN_NAMES, Repertoire.BMP))
                ? usual
                : ColumnNaming.LATIN1;
    }

    /** Returns how to write the comments of these columns and of their table. */
    public Comments comments(Stream<Column> columns, String ofTable) throws StoreException {
        return commentsOfTexts(columns.map(Column::comment), ofTable);
    }

    public Comments commentsOfTexts(Stream<String> ofColumns, String ofTable) throws StoreException {
        return new Comments(
                held(Text.COLUMN_COMMENTS, Repertoire.of(ofColumns)),
                held(Text.TABLE_COMMENTS, Repertoire.of(Stream.of(ofTable))));
    }

    private Repertoire held(Text text, Repertoire wanted) throws StoreException {
        if (wanted == Repertoire.LATIN1 || !holds(new Trial(text, Repertoire.BMP))) {
            return Repertoire.LATIN1;
        }
        return holds(new Trial(text, wanted)) ? wanted : Repertoire.BMP;
    }

    private synchronized boolean holds(Trial trial) throws StoreException {
        Boolean held = outcomes.get(trial);
        if (held == null) {
            held = scratch.holds(trial.text(), trial.repertoire().sample());
            outcomes.put(trial, held);
            if (!held) {
                warnings.accept(
                        "Hive's metastore cannot hold " + trial.repertoire().sample() + " in "
                                + trial.text().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                                + ", so such characters are written as their codes. To avoid that, have its database converted to utf8mb4.");
            }
        }
        return held;
    }
}
