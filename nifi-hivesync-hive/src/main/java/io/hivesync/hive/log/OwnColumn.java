package io.hivesync.hive.log;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.Names;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The columns that a change log has beside those of its source. */
enum OwnColumn {
    OP("STRING", "copy, insert, update, delete, truncate, drop or reset"),
    SEQ("STRING", "Sorts the changes of a source table"),
    TIME("TIMESTAMP", "The commit time in UTC"),
    OLD("STRING", "JSON of what the columns that an update changed held before"),
    SOURCE("STRING", "The source table"),
    KEY("STRING", "The identity of the row in the source"),
    RESCUED("MAP<STRING,STRING>", "Values that their column cannot hold"),
    OLD_KEY("STRING", "The identity that an update took from the row"),
    LIFE("STRING", "Changes when the source table is replaced"),
    VERSION("INT", "Rises with each change of the columns");

    /** A user's table gets these columns. The others serve only the view. */
    static final Set<OwnColumn> OF_ANY_LOG = Collections.unmodifiableSet(EnumSet.range(OP, RESCUED));

    /** A log has one row for each value of these. */
    static final List<OwnColumn> IDENTITY = List.of(SEQ, KEY, SOURCE);

    private final String type;
    private final String comment;

    OwnColumn(String type, String comment) {
        this.type = type;
        this.comment = comment;
    }

    String hiveName() {
        return Names.OWN_PREFIX + name().toLowerCase(Locale.ROOT);
    }

    String quoted() {
        return HiveQl.identifier(hiveName());
    }

    String of(String table) {
        return table + "." + quoted();
    }

    String declaration() {
        return quoted() + " " + type + " COMMENT " + HiveQl.literal(comment);
    }

    /** Returns the declaration for a user's table, whose format may have no maps. */
    String plainDeclaration() {
        return this == RESCUED ? quoted() + " STRING" : declaration();
    }
}
