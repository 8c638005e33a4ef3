package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.model.HiveName;
import java.net.URLDecoder;
import java.util.stream.Stream;

/**
 * How far a table or a partition is from being compact.
 *
 * @param deltas the folders that a query must read beside the base
 * @param outgrewBase whether they are large enough to be worth rewriting the base
 */
public record Pile(Place place, int deltas, boolean outgrewBase) {
    /**
     * What Hive compacts as one.
     *
     * @param partition its name, such as {@code dt=2024-12-31}; empty for a table that has none
     */
    public record Place(HiveName table, String partition) {
        /** As ALTER TABLE names it. */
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

        /** For messages, so without the partition's name, which is a value of its rows. */
        @Override
        public String toString() {
            return partition.isEmpty() ? table.toString() : "a partition of " + table;
        }
    }

    public Pile(HiveName table, int deltas, boolean outgrewBase) {
        this(new Place(table, ""), deltas, outgrewBase);
    }

    Pile of(String partition) {
        return new Pile(new Place(place.table, partition), deltas, outgrewBase);
    }
}
