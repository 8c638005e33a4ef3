package io.hivesync.mysql.schema;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.mysql.value.SourceColumn;
import java.time.YearMonth;
import java.util.List;

/**
 * Detects dates that a column can hold although no calendar has them, such as 2020-02-30 and 2020-00-10. Outside strict
 * mode, a statement that writes the rows anew may turn them into 0000-00-00 with no error.
 */
public final class InvalidDates {
    private static final String ZERO = "0000-00-00";

    private InvalidDates() {}

    /** The date must be as the server prints it, with or without a time. The zero date does not count as invalid. */
    static boolean isInvalid(String date) {
        int month = twoDigits(date, 5);
        int day = twoDigits(date, 8);
        if (month < 1 || month > 12 || day < 1) {
            return !date.startsWith(ZERO) || !date.matches("[-0 :.]+");
        }
        // The server does not count the year 0 as a leap year.
        return day > 28
                && (date.startsWith("0000-02")
                        || !YearMonth.of(Integer.parseInt(date, 0, 4, 10), month)
                                .isValidDay(day));
    }

    private static int twoDigits(String text, int start) {
        return (text.charAt(start) - '0') * 10 + text.charAt(start + 1) - '0';
    }

    public static boolean areIn(Batch batch) {
        List<Column> columns = batch.definition().columns();
        for (int place = 0; place < columns.size(); place++) {
            ColumnType type = columns.get(place).type();
            if (type == ColumnType.DATE || type == ColumnType.DATETIME) {
                for (Change change : batch.changes()) {
                    if (change.row().get(place) instanceof String date && isInvalid(date)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Tells whether invalid dates are sure to stay when this session writes a table's rows anew. */
    public static boolean survive(SourceTable before, SourceTable after, Session session) {
        boolean refusesZeros = session.has(Session.Mode.NO_ZERO_DATE) || session.has(Session.Mode.NO_ZERO_IN_DATE);
        return before.columns().stream()
                .filter(column -> column.type().is("date", "datetime") && after.placeOf(column.id()) >= 0)
                .allMatch(column -> {
                    // MariaDB copies a DATE's bytes unread. It converts a DATETIME even if the type stays, to or from
                    // its old layout.
                    boolean passesBytesOn = session.mariaDb() && column.type().is("date");
                    boolean feedsStored = after.columns().stream()
                            .map(SourceColumn::formula)
                            .anyMatch(formula -> formula != null && formula.stored() && formula.reads(column.name()));
                    boolean tolerates = passesBytesOn || session.has(Session.Mode.ALLOW_INVALID_DATES);
                    return !feedsStored && (session.isStrict() || (!refusesZeros && tolerates));
                });
    }
}
