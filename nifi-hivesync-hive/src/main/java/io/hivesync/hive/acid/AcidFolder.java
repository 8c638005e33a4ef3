package io.hivesync.hive.acid;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * A base or delta folder, as its name describes it.
 *
 * @param statement -1 where compaction has merged the statements
 * @param compaction the transaction that compacted it; 0 for none, and on Hive 3
 */
record AcidFolder(String name, Kind kind, long firstWrite, long lastWrite, int statement, long compaction) {
    enum Kind {
        BASE,
        DELTA,
        DELETE_DELTA
    }

    private static final Pattern BASE = Pattern.compile("base_(-?\\d{1,19})(?:_v(\\d{1,18}))?");
    private static final Pattern DELTA =
            Pattern.compile("(delete_)?delta_(\\d{1,18})_(\\d{1,18})(?:_(\\d{1,9}))?(?:_v(\\d{1,18}))?");

    static String nameOf(Kind kind, long writeId, int statement) {
        return String.format(
                Locale.ROOT, "%s_%07d_%07d_%04d", kind.name().toLowerCase(Locale.ROOT), writeId, writeId, statement);
    }

    static Optional<AcidFolder> parse(String name) {
        Matcher delta = DELTA.matcher(name);
        if (delta.matches()) {
            Kind kind = delta.group(1) == null ? Kind.DELTA : Kind.DELETE_DELTA;
            int statement = (int) number(delta, 4, -1);
            return Optional.of(new AcidFolder(
                    name, kind, number(delta, 2, 0), number(delta, 3, 0), statement, number(delta, 5, 0)));
        }
        Matcher base = BASE.matcher(name);
        return base.matches()
                ? Optional.of(new AcidFolder(name, Kind.BASE, 0, number(base, 1, 0), -1, number(base, 2, 0)))
                : Optional.empty();
    }

    private static long number(Matcher name, int group, long absent) {
        return name.group(group) == null ? absent : Long.parseLong(name.group(group));
    }

    boolean awaitsCompaction(AcidSnapshot snapshot) {
        return compaction > 0 && !snapshot.transactions().isTxnValid(compaction);
    }

    /** Whether the snapshot sees any of this delta's writes. */
    boolean isVisible(AcidSnapshot snapshot) {
        return !awaitsCompaction(snapshot)
                && snapshot.writes().isWriteIdRangeValid(firstWrite, lastWrite) != ValidWriteIdList.RangeResponse.NONE;
    }
}
