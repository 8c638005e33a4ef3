package io.hivesync.hive.layout;

import io.hivesync.model.HiveName;

/**
 * The MERGE by which a keyed change applies only if it is newer than its row and than its key's last delete. In the
 * expressions, {@code t} is the table and {@code s} the source.
 *
 * @param rowSequence the sequence of the table's row
 * @param assignments empty where a row has nothing that could change
 * @param inserted a value for each of the table's columns, since Hive 3 takes no column list
 */
public record KeyedMerge(HiveName target, String sameKey, String rowSequence, String assignments, String inserted) {

    /**
     * The most columns to update in place. Hive 4.0.1 takes a time to compile a SET list that grows with the fourth power of
     * its length, and compiles nothing else meanwhile. Wider rows are replaced, which reads the table a second time.
     */
    public static final int WIDEST_UPDATE = 32;

    /** Takes a subquery with one row per key: its change's {@code seq}, and its last delete's as {@code deleted}. */
    public String of(String source) {
        return merge(source, "", "");
    }

    /**
     * The same, where some changes cannot update their row in place. Each such change becomes two: one that deletes the
     * row, and one that matches nothing. In these expressions, {@code o} is the old row and {@code n} the change.
     *
     * @param selected what the source is to give, with {@code seq} and {@code deleted}
     * @param replaces holds where there is an old row that must be replaced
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

    /** The same for changes of which none is a delete, and none is stopped by one. */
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
