package io.hivesync.mysql.capture.tables;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Coverage;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Keeps a plain mirror that needs a copy at its last true state. Changes on top of one that the binlog lacked would give a state that
 * the source never had.
 */
final class StaleMirrors {
    /** The last copy of each of these was given up. The next one shows whatever happens, or a restless table would never show. */
    private final Set<TrackedTable> lostACopy = Collections.newSetFromMap(new WeakHashMap<>());

    /** Has a copy begin again if it has missed a change, so that its rows never show. */
    void restartIfOvertaken(TrackedTable table) {
        if (table.isCopying() && isStale(table) && table.followed() != null && lostACopy.add(table)) {
            table.loseTrack();
        }
    }

    private static boolean isStale(TrackedTable table) {
        return table.wantsCopy() && table.chain().id().target().ownsTable();
    }

    /** Returns what to send in place of a table's batch. */
    Optional<Batch> filter(TrackedTable table, Batch batch) {
        Generation generation = requireNonNull(table.generation());
        boolean endsCopy = generation.endsCopy;
        generation.endsCopy = false;
        if (table.isCopying() || (endsCopy && lostACopy.remove(table)) || !isStale(table)) {
            return Optional.of(batch);
        }
        if (endsCopy) {
            lostACopy.add(table);
        }
        if (batch.naming().equals(generation.staleAs)) {
            return Optional.empty();
        }
        generation.staleAs = batch.naming();
        Coverage notice = new Coverage(0, batch.coverage().number(), Sequence.NONE, Sequence.NONE, Phase.STALE, 0);
        return Optional.of(new Batch(batch.table(), batch.naming(), batch.definition(), notice, List.of()));
    }
}
