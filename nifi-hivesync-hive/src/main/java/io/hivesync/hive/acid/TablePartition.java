package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import java.net.URLDecoder;
import java.util.stream.Stream;

/**
 * A partition, or the whole of a table that has none. Hive compacts each one separately.
 *
 * @param partition the partition's name, such as {@code dt=2024-12-31}, or empty for a whole table
 */
public record TablePartition(HiveName table, String partition) {
    /** Returns the table and its PARTITION clause for ALTER TABLE. */
    public String quoted() {
        return table.quoted()
                + (partition.isEmpty()
                        ? ""
                        : Stream.of(partition.split("/", -1))
                                .map(level -> level.split("=", 2))
                                .map(level -> HiveQl.identifier(unescape(level[0])) + "="
                                        + HiveQl.literal(unescape(level[1])))
                                .collect(joining(", ", " PARTITION (", ")")));
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    /** Leaves out the partition's name, because this goes into messages and the name is a value of its rows. */
    @Override
    public String toString() {
        return partition.isEmpty() ? table.toString() : "a partition of " + table;
    }
}
