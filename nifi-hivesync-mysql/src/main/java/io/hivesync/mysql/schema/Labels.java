package io.hivesync.mysql.schema;

import io.hivesync.mysql.value.SourceType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Decides whether the server, which compares by collation, is sure to tell an ENUM's or SET's labels apart. */
final class Labels {
    private Labels() {}

    static boolean areDistinct(SourceType type, Session session) {
        List<String> labels = type.labels().stream().filter(Objects::nonNull).toList();
        if (labels.size() < type.labels().size()
                || (type.is("set") && labels.contains(""))
                || type.charset().equals("binary")) {
            return false;
        }
        // Strict mode refuses a list in which the collation finds a label twice.
        return session.isStrict()
                || (labels.stream().allMatch(CharsetNames::isAscii)
                        && labels.stream().map(Labels::outline).distinct().count() == labels.size());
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
