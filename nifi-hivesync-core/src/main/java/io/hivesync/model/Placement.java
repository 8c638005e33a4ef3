package io.hivesync.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Locale;

/**
 * How a mirror's rows are spread over folders and files.
 *
 * @param buckets 0 for none
 * @param since for shards, when capture took it from the rules, in epoch milliseconds. Their table follows the newest.
 * @param respells whether a table that has the partition values of version 1.0.0 is to get the source's
 */
public record Placement(
        List<Partition> partitions,
        int buckets,
        long since,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean respells) {
    public static final Placement NONE = new Placement(List.of(), 0, 0);

    /** What a partition takes of its column's value. */
    public enum Unit {
        VALUE(Integer.MAX_VALUE),
        YEAR(4),
        MONTH(7),
        DAY(10),
        HOUR(13);

        private final int length;

        Unit(int length) {
            this.length = length;
        }

        /**
         * Returns how many characters it takes of the value's text, which for a time is {@code yyyy-MM-dd HH:mm:ss}.
         */
        public int length() {
            return length;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A partition column. The row keeps the exact value in its own column, so several values may share a partition.
     *
     * @param column the id of the column that it follows
     */
    public record Partition(String name, int column, Unit unit) {
        /** Returns whether it is named by a text, so that a {@link PartitionSpelling} matters. */
        public boolean followsText(TableDefinition table) {
            return unit == Unit.VALUE
                    && table.columns().stream().anyMatch(one -> one.id() == column && one.type() == ColumnType.TEXT);
        }
    }

    public Placement {
        partitions = List.copyOf(partitions);
    }

    public Placement(List<Partition> partitions, int buckets, long since) {
        this(partitions, buckets, since, false);
    }

    public boolean spreadsLike(Placement other) {
        return partitions.equals(other.partitions) && buckets == other.buckets && respells == other.respells;
    }
}
