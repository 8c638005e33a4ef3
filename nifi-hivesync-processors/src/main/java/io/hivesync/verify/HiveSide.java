package io.hivesync.verify;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.read.MirrorQueries;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** What a comparison asks of Hive. */
final class HiveSide {
    private static final String ALIAS = "t";

    private final HiveSession hive;
    private final Subject subject;
    private final MirrorQueries mirror;

    HiveSide(HiveSession hive, Subject subject, MirrorQueries mirror) {
        this.hive = hive;
        this.subject = subject;
        this.mirror = mirror;
    }

    MirrorQueries mirror() {
        return mirror;
    }

    /** An integer of the source's, which shards or a user's table may hold in another type. */
    String integer(int place) {
        String column = mirror.column(ALIAS, place);
        // Hive 3's vectorized cast of one decimal to another can move the point.
        return mirror.holdsInteger(place) || mirror.holdsDecimal(place)
                ? column
                : "CAST(" + column + " AS DECIMAL(20,0))";
    }

    String keyDigest() {
        return digest(subject.identityPlaces());
    }

    private String digest(List<Integer> places) {
        return "sha2(" + mirror.texts(ALIAS, places) + ", 256)";
    }

    private String from(Extent scope) {
        return " FROM " + mirror.name().quoted() + " " + ALIAS + " WHERE " + mirror.condition(ALIAS) + " AND "
                + scope.inHive();
    }

    /** The bucket of rows whose key is NULL has no number. So many buckets that some are left out show as a difference anyway. */
    Map<OptionalLong, Checksum> checksums(Extent scope, Buckets buckets) throws StoreException {
        String rows = "SELECT " + buckets.inHive() + " b, CAST(CONV(SUBSTR(" + digest(subject.allPlaces()) + ", 1, "
                + Checksum.DIGITS + "), 16, 10) AS BIGINT) h" + from(scope);
        return hive
                .query("SELECT b, COUNT(*), SUM(h) FROM (" + rows + ") r GROUP BY b LIMIT " + 4 * Buckets.MOST)
                .stream()
                .collect(Collectors.toMap(
                        row -> row.get(0).isEmpty()
                                ? OptionalLong.empty()
                                : OptionalLong.of(Long.parseLong(row.get(0))),
                        row -> new Checksum(Long.parseLong(row.get(1)), Long.parseLong(row.get(2)))));
    }

    void tally(Extent scope, Tally tally) throws StoreException {
        String texts = mirror.texts(ALIAS, subject.allPlaces());
        if (!subject.definition().hasKey()) {
            hive.query("SELECT x, COUNT(*) FROM (SELECT " + texts + " x" + from(scope) + ") r GROUP BY x")
                    .forEach(row -> tally.inHive(row.get(0), row.get(0), Long.parseLong(row.get(1))));
            return;
        }
        for (List<String> row : hive.query("SELECT " + mirror.key(ALIAS) + " k, " + texts + " x, "
                + mirror.sequence(ALIAS) + " s" + from(scope))) {
            Optional<String> key = mirror.keyOf(row.get(0));
            tally.inHive(key.orElse(""), row.get(1), 1);
            if (key.isEmpty()
                    || (row.get(2).isEmpty() && !mirror.life().target().existing())) {
                tally.beyondRepair(key.orElse(""));
            }
        }
    }
}
