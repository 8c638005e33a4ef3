package io.hivesync.mysql.capture.tables;

import io.hivesync.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Collects the keys that the source must be asked about, when a rule gives a table a key that no index keeps unique. An
 * insert may have made a duplicate. If one of two duplicates is then deleted, the source keeps the other, while the
 * mirror loses the one row that it had for both.
 */
public final class UncheckedKeys {
    private static final int MOST_KEYS = 50_000;

    /**
     * The unchecked keys at one moment.
     *
     * @param all whether any key may have a duplicate
     * @param deleted the keys whose last change was a delete
     */
    public record Question(long asOf, boolean all, Set<String> inserted, Set<String> deleted) {}

    private record Entry(long since, boolean deleted) {}

    private final Map<String, Entry> byKey = new HashMap<>();
    private long counter;
    private long allSince;
    private int deletes;

    /** Marks every key as unchecked, because rows may have come whose keys were not seen. */
    void addAll() {
        allSince = ++counter;
    }

    /**
     * Notes a change. It returns false once there are too many deletes to note, and only a copy can then make the
     * mirror right.
     */
    boolean note(Operation operation, String key) {
        Entry known = byKey.get(key);
        if (operation == Operation.UPDATE) {
            // An update writes the whole row, so the mirror has it again.
            if (known != null) {
                put(key, new Entry(known.since(), false));
            }
        } else if (operation == Operation.INSERT) {
            if (known != null || byKey.size() < MOST_KEYS) {
                put(key, new Entry(++counter, false));
            } else {
                addAll();
            }
        } else if (known != null || allSince > 0) {
            if (deletes == MOST_KEYS) {
                return false;
            }
            put(key, new Entry(++counter, true));
        }
        return true;
    }

    private void put(String key, Entry entry) {
        Entry old = byKey.put(key, entry);
        deletes += (entry.deleted() ? 1 : 0) - (old != null && old.deleted() ? 1 : 0);
    }

    boolean isOpen() {
        return allSince > 0 || !byKey.isEmpty();
    }

    boolean hasDeletes() {
        return deletes > 0;
    }

    public Question question() {
        Question question = new Question(counter, allSince > 0, new HashSet<>(), new HashSet<>());
        byKey.forEach((key, entry) -> (entry.deleted() ? question.deleted() : question.inserted()).add(key));
        return question;
    }

    /** Tells whether the key was deleted before the question, and has not changed since. */
    public boolean isStillDeleted(String key, Question question) {
        Entry entry = byKey.get(key);
        return entry != null && entry.deleted() && entry.since() <= question.asOf();
    }

    /** Forgets the keys that the question covered. Those that have changed since stay unchecked. */
    public void settle(Question question) {
        byKey.values().removeIf(entry -> entry.since() <= question.asOf());
        deletes = (int) byKey.values().stream().filter(Entry::deleted).count();
        allSince = allSince > question.asOf() ? allSince : 0;
    }
}
