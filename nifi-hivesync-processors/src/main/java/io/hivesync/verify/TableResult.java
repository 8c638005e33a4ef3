package io.hivesync.verify;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a run has found of one table. Its fields are those of the report's JSON.
 *
 * @param rows how many of the source's rows were compared
 * @param fetched how many were in buckets whose checksums differed, and so were compared one by one
 * @param changing how many were being written, and were not judged
 * @param keys the first rows that differ
 */
public record TableResult(
        String source,
        String database,
        String table,
        String hiveTable,
        Outcome result,
        long rows,
        long fetched,
        long changing,
        long missing,
        long extra,
        long changed,
        List<String> columns,
        List<Example> keys,
        Repair repair,
        String note) {
    /** The constants are in order from worst to best. A table gets the worst that any of its slices had. */
    public enum Outcome {
        DIFFERENT,
        UNCHECKED,
        EQUAL,
        /** The user's settings give the table no complete mirror. */
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What has been done about a difference. */
    public enum Repair {
        NONE,
        /** Capture was asked, but the run ended before the repair was confirmed. */
        ASKED,
        /** The rows were read again, and then compared equal. */
        REPAIRED,
        COPYING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One row that differs. */
    public record Example(Map<String, String> key, String difference, List<String> columns) {}

    public String name() {
        return database + "." + table;
    }

    public long differingRows() {
        return missing + extra + changed;
    }
}
