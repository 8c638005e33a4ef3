package io.hivesync.hive.layout;

import io.hivesync.model.HiveName;

/**
 * Builds the MERGE that applies a keyed change only if it is newer than its row and than its key's last delete. In the expressions,
 * {@code t} is the table and {@code s} is the source.
 *
 * @param rowSequence the sequence of the table's row
 * @param assignments empty where a row has nothing that could change
 * @param inserted a value for each of the table's columns, since Hive 3 takes no column list
 */
public record KeyedMerge(HiveName target, String sameKey, String rowSequence, String assignments, String inserted) {

    /**
     * Rows with more columns than this are replaced instead of updated, which reads the table a second time. Hive 4.0.1 compiles a
     * SET list in a time that grows with the fourth power of its length, and compiles nothing else meanwhile.
     */
    public static final int WIDEST_UPDATE = 32;

    /** Returns the MERGE for a subquery with one row per key. {@code seq} is the change's sequence, and {@code deleted} is the last delete's. */
    public String of(String source) {
        return merge(source, "", "");
    }

    /**
     * Returns the MERGE for changes of which some cannot update their row in place. Each such change becomes two: one that deletes
     * the row, and one that matches nothing and is inserted. In these expressions, {@code o} is the old row and {@code n} is the
     * change.
     *
     * @param selected the source's select list, which includes {@code seq} and {@code deleted}
     * @param replaces a condition that is true if an old row exists and must be replaced
     */
    public String replacing(String source, String selected, String sameOldKey, String oldSequence, String replaces) {
        // Hive 4.0.1 loses a WHERE on the exploded rows, so the array itself depends on the row.
        // Its planner also fails where every column of a lateral view is used, so one is spare.
        String doubled = "(SELECT m.*, arrives FROM (SELECT " + selected + ", LENGTH(n.seq) spare, " + replaces
                + " AND n.seq > n.deleted AND n.seq > " + oldSequence + " moves FROM " + source + " n LEFT JOIN "
                + target.quoted() + " o ON " + sameOldKey
                + ") m LATERAL VIEW explode(IF(moves, array(false, true), array(false))) v AS arrives)";
        return merge(doubled, " AND NOT s.arrives", "s.moves OR ");
    }

    /** Returns a shorter MERGE for changes of which none is a delete, and none is older than a delete of its key. */
    public String upserting(String source) {
        return "MERGE INTO " + target.quoted() + " t USING " + source + " s ON " + sameKey + updating()
                + " WHEN NOT MATCHED THEN INSERT VALUES (" + inserted + ")";
    }

    private String updating() {
        return assignments.isEmpty()
                ? ""
                : " WHEN MATCHED AND s.seq > " + rowSequence + " THEN UPDATE SET " + assignments;
    }

    private String merge(String source, String alsoMatches, String alsoDeletes) {
        return "MERGE INTO " + target.quoted() + " t USING " + source + " s ON " + sameKey + alsoMatches
                + " WHEN MATCHED AND (" + alsoDeletes + "(s.seq <= s.deleted AND " + rowSequence
                + " < s.deleted)) THEN DELETE"
                + updating()
                + " WHEN NOT MATCHED AND s.seq > s.deleted THEN INSERT VALUES (" + inserted + ")";
    }
}
