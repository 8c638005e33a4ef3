package io.hivesync.hiveql.run;

/**
 * Where a script stands between two tries.
 *
 * @param done how many of its statements Hive has
 * @param doubt names the INSERT whose answer was lost; scripts that shared it have the same name
 * @param doubtEnd the statements from {@code done} up to this one were in that INSERT
 * @param tries how often the next statement has failed for no clear reason
 */
public record Resume(int done, String doubt, int doubtEnd, int tries) {
    public static final Resume START = new Resume(0, "", 0, 0);

    /** Text that this class did not write counts as the start. */
    public static Resume parse(String text) {
        if (!text.matches("\\d{1,9},[\\w-]*,\\d{1,9},\\d{1,9}")) {
            return START;
        }
        String[] parts = text.split(",", -1);
        return new Resume(Integer.parseInt(parts[0]), parts[1], Integer.parseInt(parts[2]), Integer.parseInt(parts[3]));
    }

    String doubtOf(int statement) {
        return statement < doubtEnd ? doubt : "";
    }

    Resume after(int statement) {
        return statement < done ? this : new Resume(statement + 1, doubt, doubtEnd, 0);
    }

    Resume inDoubt(String name, int statement) {
        return new Resume(done, name, statement + 1, tries);
    }

    Resume triedAgain() {
        return new Resume(done, doubt, doubtEnd, tries + 1);
    }

    @Override
    public String toString() {
        return done + "," + doubt + "," + doubtEnd + "," + tries;
    }
}
