package io.hivesync.mysql.capture.tables;

import io.hivesync.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What is still to be shown of a rule's key that no index keeps unique. An insert may have made a duplicate. A delete of such a key
 * may have left the other row on the source, while the mirror, which had one row for both, has none.
 */
public final class UncheckedKeys {
    private static final int MOST_KEYS = 50_000;

    /**
     * The doubts as of one moment.
     *
     * @param all whether any key may have a duplicate
     * @param deleted the keys whose last change was a delete
     */
    public record Question(long asOf, boolean all, Set<String> inserted, Set<String> deleted) {}

    private record Doubt(long since, boolean deleted) {}

    private final Map<String, Doubt> byKey = new HashMap<>();
    private long clock;
    private long allSince;
    private int deletes;

    /** For rows that have come, or may have come, with no word of their keys. */
    void addAll() {
        allSince = ++clock;
    }

    /** Returns false where the deletes have become too many to note, so that only a copy can make the mirror sure. */
    boolean note(Operation operation, String key) {
        Doubt known = byKey.get(key);
        if (operation == Operation.UPDATE) {
            // An update writes the whole row, so the mirror has it again.
            if (known != null) {
                put(key, new Doubt(known.since(), false));
            }
        } else if (operation == Operation.INSERT) {
            if (known != null || byKey.size() < MOST_KEYS) {
                put(key, new Doubt(++clock, false));
            } else {
                addAll();
            }
        } else if (known != null || allSince > 0) {
            if (deletes == MOST_KEYS) {
                return false;
            }
            put(key, new Doubt(++clock, true));
        }
        return true;
    }

    private void put(String key, Doubt doubt) {
        Doubt old = byKey.put(key, doubt);
        deletes += (doubt.deleted() ? 1 : 0) - (old != null && old.deleted() ? 1 : 0);
    }

    boolean isOpen() {
        return allSince > 0 || !byKey.isEmpty();
    }

    boolean hasDeletes() {
        return deletes > 0;
    }

    public Question question() {
        Question question = new Question(clock, allSince > 0, new HashSet<>(), new HashSet<>());
        byKey.forEach((key, doubt) -> (doubt.deleted() ? question.deleted() : question.inserted()).add(key));
        return question;
    }

    /** Whether the key was deleted before the question, and has not changed since. */
    public boolean isStillDeleted(String key, Question question) {
        Doubt doubt = byKey.get(key);
        return doubt != null && doubt.deleted() && doubt.since() <= question.asOf();
    }

    /** Doubts that have come since the question stay. */
    public void settle(Question question) {
        byKey.values().removeIf(doubt -> doubt.since() <= question.asOf());
        deletes = (int) byKey.values().stream().filter(Doubt::deleted).count();
        allSince = allSince > question.asOf() ? allSince : 0;
    }
}
