package io.hivesync.hive.jdbc;

import com.google.common.collect.ImmutableMap;
import io.hivesync.store.StoreException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings that statements run with. A site may refuse any SET, which for most of them only costs time. */
public final class SessionSettings {
    // A MERGE never has two rows for one key, and column statistics would cost each statement another job.
    static final Map<String, String> FOR_WRITES =
            Map.of("hive.merge.cardinality.check", "false", "hive.stats.column.autogather", "false");

    // The direct insert of Hive 4.0 and 4.1 keeps a manifest in the table's folder, where queries take it for rows
    // unless the table has a base. A statement that is cut short leaves it there.
    static final String DIRECT_INSERT = "hive.acid.direct.insert.enabled";
    static final Map<String, String> NO_DIRECT_INSERT = Map.of(DIRECT_INSERT, "false");

    // Six retries take a few seconds. By default Hive waits an hour and a half for a lock, and the whole round would
    // wait with it.
    public static final Map<String, String> IMPATIENT = Map.of("hive.lock.numretries", "6");

    static final String LOCKLESS_READS = "hive.acid.lockless.reads.enabled";

    // With these, Hive 4 changes columns and properties while queries run.
    static final Map<String, String> BESIDE_READERS = ImmutableMap.<String, String>builder()
            .putAll(IMPATIENT)
            .put(LOCKLESS_READS, "true")
            .buildOrThrow();

    /**
     * These settings are for a write to a table that is partitioned by text. A vectorized scan encodes a partition's value in the
     * default character set of Hive's JVM, and then puts the delete of a row in land=中 into land=?.
     */
    public static final Map<String, String> UNVECTORIZED = Map.of("hive.vectorized.execution.enabled", "false");

    /** If this has a value, Hive ignores the settings of the single strict checks. */
    static final String STRICT_MODE = "hive.mapred.mode";

    // A statement does not run without these. Each value says what would go wrong.
    private static final Map<String, String> ESSENTIAL = Map.of(
            "hive.vectorized.execution.enabled=false", "a delete could go into the wrong partition",
            "hive.merge.cardinality.check=true", "rows that share a key could multiply",
            "hive.parquet.date.proleptic.gregorian=true", "old dates in Parquet files would be shifted",
            "hive.parquet.write.int64.timestamp=true", "times in Parquet files would be shifted",
            "hive.parquet.write.int64.timestamp=false", "other engines could not read the times in Parquet files");

    private SessionSettings() {}

    /** Returns the assignments that some writes need, in the form {@code name=value}. */
    static List<String> needed() {
        return Stream.concat(
                        ESSENTIAL.keySet().stream(),
                        Stream.of(STRICT_MODE + "=nonstrict", "hive.exec.dynamic.partition.mode=nonstrict"))
                .sorted()
                .toList();
    }

    /** Returns the assignments that writes can do without. */
    static List<String> wanted() {
        return Stream.of(FOR_WRITES, NO_DIRECT_INSERT, BESIDE_READERS)
                .flatMap(settings -> settings.entrySet().stream())
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .sorted()
                .toList();
    }

    /** Returns the failure of a statement that must not run without this setting, or empty if it may. */
    static Optional<StoreException> refusalOf(String name, String value) {
        return Optional.ofNullable(ESSENTIAL.get(name + "=" + value))
                .map(harm -> StoreException.permanent("Hive does not let HiveSync set " + name + " to " + value
                        + ". Without that, " + harm + ", so the statement was not run. " + requestFor(List.of(name))));
    }

    /** Returns what to ask of Hive's administrator so that a session may change these settings. */
    static String requestFor(Collection<String> names) {
        return "Ask Hive's administrator to leave " + (names.size() == 1 ? "it" : "them")
                + " out of hive.conf.restricted.list, and for this line in HiveServer2's settings, joined with | to any value that is there:"
                + " hive.security.authorization.sqlstd.confwhitelist.append="
                + String.join("|", names).replace(".", "\\.");
    }
}
