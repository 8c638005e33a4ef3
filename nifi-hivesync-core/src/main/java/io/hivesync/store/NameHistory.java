package io.hivesync.store;

import io.hivesync.model.Naming;
import io.hivesync.model.Route;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The lives that have had one source table's name and target, of which at most one shows in Hive.
 *
 * @param lives in the order in which they got the name
 */
public record NameHistory(String source, Route route, List<Progress> lives) {
    public NameHistory {
        lives = lives.stream()
                .sorted(Comparator.comparing((Progress life) -> life.since(route))
                        .thenComparing(life -> life.table().created()))
                .toList();
    }

    /**
     * The life that readers should see: the newest that is complete, or else the oldest. So a table that is copied anew
     * replaces its predecessor only when it is whole. A drop or a rename ends that life's claim, and all before it.
     */
    public Optional<Progress> current() {
        Progress current = null;
        for (Progress life : lives) {
            if (!holdsName(life)) {
                current = null;
            } else if (current == null || life.complete()) {
                current = life;
            }
        }
        return Optional.ofNullable(current);
    }

    public TableName name() {
        return route.name();
    }

    public boolean shows(TableId table) {
        return current().filter(life -> life.table().equals(table)).isPresent();
    }

    /** Whether a life got the name after all that are known here. */
    public boolean isOlderThan(TableId table, Sequence since) {
        return lives.stream()
                .allMatch(life -> since.isAfter(life.since(route))
                        || (since.equals(life.since(route))
                                && table.created().isAfter(life.table().created())));
    }

    /** Whether capture still feeds this life, so that copying it again can help. */
    public boolean isFed(TableId table) {
        Progress newest = lives.get(lives.size() - 1);
        return newest.table().equals(table) && holdsName(newest);
    }

    /** Whether a life can never show again, and is a broken-off copy or an older copy of the very same table. */
    public boolean hasGivenUp(Progress life) {
        List<Progress> later = lives.stream()
                .dropWhile(other -> !other.table().equals(life.table()))
                .skip(1)
                .toList();
        boolean copiedAgain =
                later.stream().anyMatch(other -> other.table().first().equals(life.naming()) && !other.dropped());
        return later.stream().anyMatch(other -> other.complete() || !holdsName(other))
                && (copiedAgain || (!life.complete() && !life.dropped()));
    }

    /** In a {@link SharedTable}, what is still to be removed of each life. */
    public List<SharedTable.Purge> purges() {
        List<SharedTable.Purge> purges = new ArrayList<>();
        Sequence floor = Sequence.NONE;
        for (int i = lives.size() - 1; i >= 0; i--) {
            Progress life = lives.get(i);
            floor = floor.max(life.cutoff());
            // A life has no rows beyond its end, or beyond the start of the next.
            Sequence end = life.dropped() && route.target().shards()
                    ? life.cutoff()
                    : i + 1 < lives.size() ? lives.get(i + 1).table().created() : floor;
            Sequence bound = floor.isAfter(end) ? end : floor;
            if (bound.isAfter(life.purged())) {
                purges.add(new SharedTable.Purge(life, bound));
            }
        }
        return purges;
    }

    /** The lives that a whole new copy of the very same table has made needless, once none of their rows show. */
    public Stream<Progress> copiedOver() {
        Map<Naming, Sequence> newestWhole = new HashMap<>();
        lives.stream()
                .filter(Progress::complete)
                .forEach(life ->
                        newestWhole.merge(life.table().first(), life.table().created(), Sequence::max));
        return lives.stream()
                .filter(life -> newestWhole
                        .getOrDefault(life.naming(), Sequence.NONE)
                        .isAfter(life.table().created()))
                .filter(life -> route.target().ownsTable() || purges().isEmpty());
    }

    public NameHistory with(Progress life) {
        return new NameHistory(
                source,
                route,
                Stream.concat(lives.stream().filter(other -> !other.table().equals(life.table())), Stream.of(life))
                        .toList());
    }

    private boolean holdsName(Progress life) {
        return !life.dropped() && life.naming().route().equals(route);
    }
}
