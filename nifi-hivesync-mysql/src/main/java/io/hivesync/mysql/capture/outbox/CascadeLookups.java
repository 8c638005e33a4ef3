package io.hivesync.mysql.capture.outbox;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.catalog.ForeignKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds the foreign key cascades whose child rows are still to be read again. They are stored with the position. */
public final class CascadeLookups {
    /**
     * The origin of a cascade: the transaction that the binlog shows, and how many foreign keys lie in between.
     *
     * @param updates whether it may be an update, after which a row can hold the value of another parent
     * @param time of its commit in epoch milliseconds, or 0 if that is not known
     */
    public record Cause(long transaction, int depth, boolean updates, long time) {
        // InnoDB refuses a longer cascade.
        private static final int DEEPEST = 15;

        public static Cause of(Sequence transaction, long time) {
            return new Cause(transaction.transaction(), 0, false, time);
        }

        public Cause at(long other) {
            return new Cause(transaction, depth, updates, other);
        }

        public Cause ofUpdate() {
            return new Cause(transaction, depth, true, time);
        }

        public Cause atTop() {
            return new Cause(transaction, 0, updates, time);
        }

        public Cause deeper() {
            return new Cause(transaction, Math.min(depth + 1, DEEPEST), updates, time);
        }

        /** Returns the nearer of two causes, or else the older. It is an update if either is. */
        private Cause nearer(Cause other) {
            boolean own = depth == other.depth ? transaction <= other.transaction : depth < other.depth;
            Cause nearer = own ? this : other;
            return updates || other.updates ? nearer.ofUpdate() : nearer;
        }

        public boolean isDeepest() {
            return depth == DEEPEST;
        }
    }

    /** One search for the child rows of a foreign key. */
    public static final class Lookup {
        public final ForeignKey key;
        public final CaptureState.Search search;
        public final Set<TableName> reach;
        public final Map<List<String>, Sequence> values = new HashMap<>();
        private final Map<List<String>, Long> times = new HashMap<>();
        private Cause cause;
        private long characters;

        private Lookup(ForeignKey key, CaptureState.Search search, Set<TableName> reach, Cause cause) {
            this.key = key;
            this.search = search;
            this.reach = reach;
            this.cause = cause;
        }

        public Cause cause() {
            return cause;
        }

        /** Returns when the parent gave up this value, or else when the first of them did. */
        public long timeOf(List<@Nullable String> value) {
            return times.getOrDefault(value, cause.time());
        }

        /** Adds a value to search for. Only child rows from before this sequence can be out of date. */
        public void add(List<String> value, Sequence before, long time) {
            times.putIfAbsent(value, time);
            if (values.put(value, before) == null) {
                characters += value.stream().mapToInt(part -> part.length() + 5).sum();
            }
        }
    }

    private record Subject(ForeignKey key, CaptureState.Search search, int depth) {}

    private static final long MOST_CHARACTERS = 4 << 20;

    private final long storedCharacters;
    private final Map<Subject, Lookup> waiting = new LinkedHashMap<>();
    private final Set<Lookup> all = new LinkedHashSet<>();
    private final List<Lookup> lost = new ArrayList<>();
    private @Nullable Map<TableName, Cause> unsettled;

    /** Restores the stored cascades. The sequence must be above those of all rows that went out before. */
    public CascadeLookups(List<CaptureState.Cascade> stored, Sequence next, long storedCharacters) {
        this.storedCharacters = storedCharacters;
        for (CaptureState.Cascade cascade : stored) {
            boolean updates = cascade.key().onUpdate() != ForeignKey.Action.NONE;
            Cause cause = new Cause(cascade.transaction(), cascade.depth(), updates, cascade.time());
            Lookup lookup = open(cascade.key(), cascade.search(), cascade.reach(), cause);
            List<List<String>> values = cascade.values();
            if (values == null) {
                lost.add(lookup);
            } else {
                values.forEach(value -> lookup.add(value, next, cascade.time()));
            }
        }
    }

    /** Returns the waiting lookup that collects values for this search, and creates it if there is none. */
    public Lookup open(ForeignKey key, CaptureState.Search search, Set<TableName> reach, Cause cause) {
        Lookup lookup = waiting.computeIfAbsent(
                new Subject(key, search, cause.depth()), any -> new Lookup(key, search, reach, cause));
        Cause joint = lookup.cause.nearer(cause);
        if (all.add(lookup) || !joint.equals(lookup.cause)) {
            lookup.cause = joint;
            unsettled = null;
        }
        return lookup;
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public List<Lookup> waiting() {
        return List.copyOf(waiting.values());
    }

    /** Stops a lookup from collecting more values. It stays in the state until it is {@link #done}. */
    public void begin(Lookup lookup) {
        waiting.remove(new Subject(lookup.key, lookup.search, lookup.cause.depth()), lookup);
    }

    public void done(Lookup lookup) {
        begin(lookup);
        all.remove(lookup);
        lost.remove(lookup);
        unsettled = null;
    }

    /** Returns the lookups whose values were too many to store, or are too many to keep in memory. */
    public List<Lookup> overgrown() {
        if (lost.isEmpty()
                && all.stream().mapToLong(lookup -> lookup.characters).sum() > MOST_CHARACTERS) {
            return waiting.values().stream().max(Comparator.comparingLong(lookup -> lookup.characters)).stream()
                    .toList();
        }
        return List.copyOf(lost);
    }

    /** Returns the tables where an unfinished cascade may have removed or moved rows, each with its nearest cause. */
    public Map<TableName, Cause> unsettled() {
        if (unsettled == null) {
            Map<TableName, Cause> nearest = new HashMap<>();

            all.forEach(lookup -> lookup.reach.forEach(table -> nearest.merge(table, lookup.cause, Cause::nearer)));
            unsettled = nearest;
        }
        return unsettled;
    }

    /**
     * Returns the nearest cause for which rows below this table may still refer to a key that has gone, or null. A new row that takes
     * the key would hide that.
     */
    public @Nullable Cause mayHaveLeftOrphansBelow(TableName table) {
        Cause nearest = unsettled().get(table);
        for (Lookup lookup : all) {
            if (lookup.search == CaptureState.Search.ORPHANS
                    && lookup.key.parent().equals(table)) {
                nearest = nearest == null ? lookup.cause : nearest.nearer(lookup.cause);
            }
        }
        return nearest;
    }

    /** Tells whether a cascade through this foreign key may be unfinished. */
    public boolean mayPassThrough(ForeignKey key) {
        return unsettled().containsKey(key.parent()) || all.stream().anyMatch(lookup -> lookup.key.equals(key));
    }

    /** Returns the tables that an unfinished cascade may have changed, each with the oldest such transaction. */
    Map<TableName, Long> oldestCauses() {
        Map<TableName, Long> oldest = new HashMap<>();
        all.forEach(
                lookup -> lookup.reach.forEach(table -> oldest.merge(table, lookup.cause.transaction(), Math::min)));
        return oldest;
    }

    /** Values that do not fit the state are left out. That costs a copy only on a restart from this very state. */
    public List<CaptureState.Cascade> state() {
        List<CaptureState.Cascade> stored = new ArrayList<>();
        long room = storedCharacters;
        for (Lookup lookup : all) {
            boolean fits = lookup.characters <= room && !lost.contains(lookup);
            room -= fits ? lookup.characters : 0;
            List<List<String>> values = fits ? List.copyOf(lookup.values.keySet()) : null;
            stored.add(new CaptureState.Cascade(
                    lookup.key,
                    lookup.search,
                    lookup.reach,
                    lookup.cause.transaction(),
                    lookup.cause.depth(),
                    values,
                    lookup.cause.time()));
        }
        return stored;
    }
}
