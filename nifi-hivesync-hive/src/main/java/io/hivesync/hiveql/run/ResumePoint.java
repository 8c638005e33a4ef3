package io.hivesync.hiveql.run;

/**
 * Records how far a script has come, for its next try.
 *
 * @param done how many of its statements Hive has
 * @param doubt the id of the INSERT whose answer was lost, which all scripts in that INSERT share
 * @param doubtEnd the statements from {@code done} up to this one were in that INSERT
 * @param tries how often the next statement has failed for no clear reason
 */
public record ResumePoint(int done, String doubt, int doubtEnd, int tries) {
    public static final ResumePoint START = new ResumePoint(0, "", 0, 0);

    /** Reads what {@link #toString} wrote. Any other text counts as the start. */
    public static ResumePoint parse(String text) {
        if (!text.matches("\\d{1,9},[\\w-]*,\\d{1,9},\\d{1,9}")) {
            return START;
        }
        String[] parts = text.split(",", -1);
        return new ResumePoint(
                Integer.parseInt(parts[0]), parts[1], Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
    }

    String doubtOf(int statement) {
        return statement < doubtEnd ? doubt : "";
    }

    ResumePoint after(int statement) {
        return statement < done ? this : new ResumePoint(statement + 1, doubt, doubtEnd, 0);
    }

    ResumePoint inDoubt(String name, int statement) {
        return new ResumePoint(done, name, statement + 1, tries);
    }

    ResumePoint triedAgain() {
        return new ResumePoint(done, doubt, doubtEnd, tries + 1);
    }

    @Override
    public String toString() {
        return done + "," + doubt + "," + doubtEnd + "," + tries;
    }
}
