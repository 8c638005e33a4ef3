package io.hivesync.model;

import io.hivesync.util.Digests;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a mirror's rows are spread over folders and files.
 *
 * @param buckets 0 for none
 * @param since for shards, when capture took it from the rules, in epoch milliseconds. Their table follows the newest.
 */
public record Placement(List<Partition> partitions, int buckets, long since) {
    public static final Placement NONE = new Placement(List.of(), 0, 0);
    /** Rows whose column is NULL go into this partition. */
    public static final String NO_VALUE = "none";
    /**
     * A value that matches this names its partition as it is. Metastores and file systems change or refuse other names.
     */
    public static final String PLAIN_VALUE = "\\A(?!.* \\z)[A-Za-z0-9-][A-Za-z0-9_.@+ -]{0,63}\\z";

    public static final int DIGEST_DIGITS = 16;
    private static final Pattern PLAIN = Pattern.compile(PLAIN_VALUE);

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

        /** Returns the name of the partition of a value with this text. */
        public String partitionOf(@Nullable String text) {
            if (text == null) {
                return NO_VALUE;
            }
            String part = text.substring(0, Math.min(text.length(), length));
            part = this == HOUR ? part.replace(' ', '-') : part;
            return PLAIN.matcher(part).matches() ? part : "x" + Digests.hex(part, DIGEST_DIGITS);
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
        /** Takes the text of the column's value in Hive. */
        public String valueOf(@Nullable String text) {
            return unit.partitionOf(text);
        }
    }

    public Placement {
        partitions = List.copyOf(partitions);
    }

    public boolean spreadsLike(Placement other) {
        return partitions.equals(other.partitions) && buckets == other.buckets;
    }
}
