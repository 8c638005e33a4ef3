package io.hivesync.model;

import io.hivesync.util.Digests;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/** A Hive table's name, in lower case. */
public record HiveName(String database, String table) {
    // The metastore allows no longer database names, and before Hive 3 no longer table names.
    private static final int LONGEST = 128;
    private static final int SUFFIX_DIGITS = 8;
    private static final String COPYING = "hivesync_copying_";
    private static final int ASIDE_DIGITS = 12;

    /** Spells a source table's name with the characters and the length that Hive allows. */
    public static HiveName of(TableName source) {
        return new HiveName(spell(source.database()), spell(source.table()));
    }

    /** Returns the name that a table gets when another source table already has its plain name. */
    public static HiveName suffixed(String source, Route route) {
        HiveName plain = of(route.target().table());
        return new HiveName(
                plain.database,
                withSuffix(plain.table, route.name().digest(source).substring(0, SUFFIX_DIGITS)));
    }

    /** Returns the name of a generation's table before its copy is complete, and after it is replaced or dropped. */
    public static HiveName aside(String housekeeping, TableId id) {
        HiveName plain = of(id.firstName());
        return new HiveName(
                housekeeping, withSuffix(plain.database + "_" + plain.table, Digests.hex(id.key(), ASIDE_DIGITS)));
    }

    /** Returns the name of a table during its first copy. It is in the mirror's own database, from where a rename always works. */
    public static HiveName ofFirstCopy(TableId id) {
        HiveName plain = of(id.target().table());
        return new HiveName(plain.database, withSuffix(COPYING + plain.table, Digests.hex(id.key(), ASIDE_DIGITS)));
    }

    /** Returns the table's name without what {@link #ofFirstCopy} adds. */
    public String withoutFirstCopy() {
        return table.replaceFirst("^" + COPYING + "(.*)_\\p{XDigit}{" + ASIDE_DIGITS + "}$", "$1");
    }

    /** Returns the name of the table that keeps the last values of some dropped columns of a generation. */
    public static HiveName ofDroppedColumns(String housekeeping, TableId id, List<Integer> columns) {
        HiveName plain = of(id.firstName());
        return new HiveName(
                housekeeping,
                withSuffix(
                        "dropped_" + plain.database + "_" + plain.table,
                        Digests.hex(id.key() + columns, ASIDE_DIGITS)));
    }

    /** Returns every name that the table of a generation with these namings may have. */
    public static Set<HiveName> candidates(TableId id, List<Naming> names, String housekeeping) {
        Set<HiveName> candidates = new LinkedHashSet<>();
        names.stream()
                .map(Naming::route)
                .forEach(route -> candidates.addAll(List.of(of(route.target().table()), suffixed(id.source(), route))));
        candidates.add(aside(housekeeping, id));
        candidates.add(ofFirstCopy(id));
        return candidates;
    }

    /** Returns the name of the table that keeps the rows of some dropped shards. */
    public static HiveName ofDroppedShards(String housekeeping, HiveName table, String generations) {
        return new HiveName(
                housekeeping,
                withSuffix("dropped_" + table.database + "_" + table.table, Digests.hex(generations, ASIDE_DIGITS)));
    }

    /** Returns the name of the table that keeps the rows which a purge below this floor took from a user's table. */
    public static HiveName ofKeptRows(String housekeeping, HiveName table, Sequence floor) {
        return new HiveName(
                housekeeping,
                withSuffix(
                        "kept_" + table.database + "_" + table.table, Digests.hex(table + " " + floor, ASIDE_DIGITS)));
    }

    /** Reads what {@link #toString} gives. */
    public static HiveName parse(String text) {
        String[] parts = text.split("\\.", 2);
        return new HiveName(parts[0], parts[1]);
    }

    /** Returns this name with some digits that stand for the text. */
    public HiveName suffixed(String text) {
        return new HiveName(database, withSuffix(table, Digests.hex(text, SUFFIX_DIGITS)));
    }

    /** Returns this name with random digits, for a table that only this writer knows. */
    public HiveName unique() {
        return suffixed(UUID.randomUUID().toString());
    }

    private static String spell(String name) {
        String spelled = Names.ascii(name.toLowerCase(Locale.ROOT));
        return spelled.length() <= LONGEST ? spelled : withSuffix(spelled, Digests.hex(name, SUFFIX_DIGITS));
    }

    private static String withSuffix(String name, String suffix) {
        return name.substring(0, Math.min(name.length(), LONGEST - 1 - suffix.length())) + "_" + suffix;
    }

    /** Returns whether the table's usual folder would start with _. Hive takes such a folder for hidden, and reads no rows. */
    public boolean hasHiddenFolder() {
        return database.startsWith("_") || table.startsWith("_");
    }

    public String quoted() {
        return Names.quoted(database) + "." + Names.quoted(table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
