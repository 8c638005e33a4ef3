package io.hivesync.hive.ledger;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sequences that HiveSync can have given a table's rows. A row with any other, or with none, was put there by hand. It counts as
 * older than every change, so it never keeps out the source's row.
 *
 * @param above a text that sorts before all of them
 * @param below a text that sorts after all of them
 */
public record RowSequences(String above, String below) {
    /**
     * This is the range for a table that outlasts epochs. An epoch is a time in milliseconds, whose first digit is 0
     * for five more centuries.
     */
    public static final RowSequences ANY = new RowSequences("0", "1");

    private static final int LENGTH = Sequence.NONE.toString().length();

    /** All sequences of one generation begin with its epoch and a dash. */
    public static RowSequences of(MirrorTable table) {
        return of(table.id());
    }

    public static RowSequences of(TableId generation) {
        String epoch = generation.created().toString().split("-", 2)[0];
        return generation.target().ownsTable() ? new RowSequences(epoch + '-', epoch + '.') : ANY;
    }

    /** Returns empty for a text that HiveSync did not write. */
    public Optional<Sequence> parse(@Nullable Object value) {
        String text = Objects.toString(value, "");
        try {
            return text.compareTo(above) > 0 && text.compareTo(below) < 0
                    ? Optional.of(Sequence.parse(text))
                    : Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** Returns the HiveQL for a column's sequence. That is the empty text where HiveSync did not write the sequence. */
    public String orOldest(String column) {
        return "IF(" + includes(column) + ", " + column + ", '')";
    }

    String includes(String column) {
        return column + " > " + HiveQl.literal(above) + " AND " + column + " < " + HiveQl.literal(below)
                + " AND LENGTH(" + column + ") = " + LENGTH;
    }

    /** Returns nearly the opposite of {@link #includes}, in a form that ORC's statistics can answer. */
    public String excludes(String column) {
        return column + " IS NULL OR " + column + " <= " + HiveQl.literal(above) + " OR " + column + " >= "
                + HiveQl.literal(below);
    }
}
