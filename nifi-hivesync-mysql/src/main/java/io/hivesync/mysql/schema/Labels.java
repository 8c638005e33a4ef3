package io.hivesync.mysql.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.value.SourceType;
import java.util.Locale;

/** Says when the server is sure to find the very label of an ENUM or SET that some text spells. It looks by the column's collation. */
final class Labels {
    private Labels() {}

    static boolean areDistinct(SourceType type, Session session) {
        if (type.labels().stream().anyMatch(label -> label == null || (label.isEmpty() && type.is("set")))
                || type.charset().equals("binary")) {
            return false;
        }
        // Strict mode refuses a list in which the collation finds a label twice.
        return session.isStrict()
                || (type.labels().stream().allMatch(label -> CharsetNames.isAscii(requireNonNull(label)))
                        && type.labels().stream()
                                        .map(label -> outline(requireNonNull(label)))
                                        .distinct()
                                        .count()
                                == type.labels().size());
    }

    // This leaves out all that some collation passes over or takes for another letter, as the Roman one takes j for i.
    private static String outline(String label) {
        return label.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]", "")
                .replaceAll("[jy]", "i")
                .replaceAll("[vw]", "u")
                .replace('q', 'k');
    }
}
