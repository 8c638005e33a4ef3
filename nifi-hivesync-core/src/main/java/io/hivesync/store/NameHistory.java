package io.hivesync.store;

import io.hivesync.model.Naming;
import io.hivesync.model.Route;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The generations that have had one source table's name and target. At most one of them is visible under that name.
 *
 * @param generations in the order in which they got the name
 */
public record NameHistory(String source, Route route, List<Progress> generations) {
    /** Identifies a history. */
    public record Name(String source, Route route) {}

    public NameHistory {
        generations = generations.stream()
                .sorted(Comparator.comparing((Progress generation) -> generation.since(route))
                        .thenComparing(Progress::created))
                .toList();
    }

    /**
     * Returns the generation that readers should see: the newest that is complete, or else the oldest. So a new copy
     * replaces its predecessor only when it is complete. A drop or a rename ends the claim of that generation and of
     * all before it.
     */
    public Optional<Progress> current() {
        Progress current = null;
        for (Progress generation : generations) {
            if (!holdsName(generation)) {
                current = null;
            } else if (current == null || generation.complete()) {
                current = generation;
            }
        }
        return Optional.ofNullable(current);
    }

    public Name key() {
        return new Name(source, route);
    }

    public boolean shows(TableId table) {
        return current().filter(generation -> generation.table().equals(table)).isPresent();
    }

    /** Returns whether this generation, or one after it, has been dropped or renamed. A later one is then of another table. */
    public boolean hasEnded(TableId table) {
        return generations.stream()
                .dropWhile(generation -> !generation.table().equals(table))
                .anyMatch(generation -> !holdsName(generation));
    }

    /** Returns whether the current generation began with a copy that is not yet whole. Its table then stays out of sight. */
    public boolean awaitsFirstCopy() {
        return current()
                .filter(generation ->
                        !generation.complete() && generation.created().belongsToCopy())
                .isPresent();
    }

    /** Returns whether a generation got the name after all that are known here. */
    public boolean isOlderThan(TableId table, Sequence since) {
        return generations.stream()
                .allMatch(generation -> since.isAfter(generation.since(route))
                        || (since.equals(generation.since(route))
                                && table.created().isAfter(generation.created())));
    }

    /** Returns whether capture still feeds this generation, so that copying it again can help. */
    public boolean isFed(TableId table) {
        Progress newest = generations.get(generations.size() - 1);
        return newest.table().equals(table) && holdsName(newest);
    }

    /** Returns whether a generation can never show again, and is a broken-off copy or an older copy of the very same table. */
    public boolean isAbandoned(Progress generation) {
        List<Progress> later = generations.stream()
                .dropWhile(other -> !other.table().equals(generation.table()))
                .skip(1)
                .toList();
        boolean copiedAgain =
                later.stream().anyMatch(other -> other.table().first().equals(generation.naming()) && !other.dropped());
        return later.stream().anyMatch(other -> other.complete() || !holdsName(other))
                && (copiedAgain || (!generation.complete() && !generation.dropped()));
    }

    /** Returns what is still to be removed of each generation from a {@link SharedTable}. */
    public List<SharedTable.Purge> purges() {
        List<SharedTable.Purge> purges = new ArrayList<>();
        Sequence floor = Sequence.NONE;
        for (int i = generations.size() - 1; i >= 0; i--) {
            Progress generation = generations.get(i);
            floor = floor.max(generation.cutoff());
            // A generation has no rows beyond its end, or beyond the start of the next.
            Sequence next = i + 1 < generations.size() ? generations.get(i + 1).created() : floor;
            Sequence end = generation.dropped() && route.target().shards() ? generation.cutoff() : next;
            Sequence bound = floor.isAfter(end) ? end : floor;
            if (bound.isAfter(generation.purged())) {
                purges.add(new SharedTable.Purge(generation, bound));
            }
        }
        return purges;
    }

    /**
     * Returns the generations that a complete new copy of the same table has replaced, once none of their rows are
     * visible.
     */
    public Stream<Progress> copiedOver() {
        Map<Naming, Sequence> newestWhole = generations.stream()
                .filter(Progress::complete)
                .collect(Collectors.toMap(one -> one.table().first(), Progress::created, Sequence::max));
        return generations.stream()
                .filter(generation -> newestWhole
                        .getOrDefault(generation.naming(), Sequence.NONE)
                        .isAfter(generation.created()))
                .filter(generation -> route.target().ownsTable() || purges().isEmpty());
    }

    public NameHistory with(Progress generation) {
        Stream<Progress> others =
                generations.stream().filter(other -> !other.table().equals(generation.table()));
        return new NameHistory(
                source, route, Stream.concat(others, Stream.of(generation)).toList());
    }

    private boolean holdsName(Progress generation) {
        return !generation.dropped() && generation.naming().route().equals(route);
    }
}
