package io.hivesync.model;

import io.hivesync.util.Digests;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one level of partitions is named.
 *
 * @param kept matches the texts that name their partition as they are
 */
public record PartitionNaming(Placement.Unit unit, Pattern kept, String ofNull) {
    public static final int DIGEST_DIGITS = 16;

    private static final Pattern FIRST = Pattern.compile("\\A(?!.* \\z)[A-Za-z0-9-][A-Za-z0-9_.@+ -]{0,63}\\z");

    /** Returns the rule of {@link PartitionSpelling#FIRST}. */
    public static PartitionNaming of(Placement.Unit unit) {
        return new PartitionNaming(unit, FIRST, "none");
    }

    /** Takes the text of the column's value in Hive. */
    public String valueOf(@Nullable String text) {
        if (text == null) {
            return ofNull;
        }
        String part = text.substring(0, Math.min(text.length(), unit.length()));
        part = unit == Placement.Unit.HOUR ? part.replace(' ', '-') : part;
        return kept.matcher(part).matches() ? part : "x" + Digests.hex(part, DIGEST_DIGITS);
    }
}
