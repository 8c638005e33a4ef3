package io.hivesync.mysql.schema;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.value.SourceType;
import java.util.Locale;

/**
 * Decides whether the server, which compares by the column's collation, is sure to tell an ENUM's or SET's labels
 * apart.
 */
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

    // This drops or merges every character that some collation ignores or takes for another, as the Roman one takes j
    // for i.
    private static String outline(String label) {
        return label.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]", "")
                .replaceAll("[jy]", "i")
                .replaceAll("[vw]", "u")
                .replace('q', 'k');
    }
}
