package io.hivesync.mysql.schema;

import io.hivesync.mysql.value.SourceType;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * How a table keeps its rows.
 *
 * @param engine in upper case, under the catalog's name for it; empty until the catalog is asked, where no statement
 *     has named one
 * @param versioned whether it is system-versioned, and so holds past rows beside the current ones
 */
public record Storage(String engine, boolean versioned) {

    private static final String MERGE = "MRG_MYISAM";

    private static final Map<String, String> ALIASES =
            Map.of("MERGE", MERGE, "HEAP", "MEMORY", "INNOBASE", "INNODB", "MARIA", "ARIA");
    private static final Set<String> UNLOGGED = Set.of(MERGE, "FEDERATED", "CONNECT", "SPIDER", "BLACKHOLE");
    // These engines keep a value in the bytes that the server gives them. The default engine is assumed to be one of
    // them.
    private static final Set<String> VERBATIM = Set.of("", "INNODB", "MYISAM", "ARIA", "MEMORY");

    public static final Storage UNKNOWN = new Storage("", false);

    public Storage {
        String upper = engine.toUpperCase(Locale.ROOT);
        engine = ALIASES.getOrDefault(upper, upper);
    }

    /** Tells whether the rows that the binlog has under the table's name add up to what it holds. */
    public boolean showsInBinlog() {
        return !UNLOGGED.contains(engine);
    }

    /** Tells whether a restart of the server empties it. */
    public boolean livesInMemory() {
        return engine.equals("MEMORY");
    }

    /** Tells whether a MERGE table can write to it. */
    public boolean mayBeMerged() {
        return engine.isEmpty() || engine.equals("MYISAM");
    }

    boolean mayBeInnoDb() {
        return engine.isEmpty() || engine.equals("INNODB");
    }

    /** Tells whether every value stays as it is when the rows move here from the other. */
    boolean takesRowsOf(Storage other) {
        return engine.equals(other.engine) || (VERBATIM.contains(engine) && VERBATIM.contains(other.engine));
    }

    /**
     * CSV keeps a value as the text that the writer's session prints: a FLOAT with six digits, and a TIMESTAMP with no
     * zone.
     */
    boolean keeps(SourceType type) {
        return !engine.equals("CSV")
                || type.integerBits() > 0
                || type.is("decimal")
                || (type.is("varchar", "text") && type.charset().equals("utf8mb4"));
    }
}
