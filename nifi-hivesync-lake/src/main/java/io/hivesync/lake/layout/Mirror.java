package io.hivesync.lake.layout;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A mirror as it was when its handle last saw it. */
public record Mirror(LakeTable table, MirrorState state) {
    /** Builds a commit on a table that is still this generation's, and takes the state that the table has now. */
    public interface Change<T> {
        T make(TableDraft draft, MirrorState now) throws StoreException, IOException;
    }

    /** Returns nothing for a table that HiveSync did not make. */
    public static Optional<Mirror> of(LakeTable table) throws StoreException {
        return MirrorState.of(table.name(), table.seen()).map(state -> new Mirror(table, state));
    }

    public HiveName name() {
        return table.name();
    }

    public Ownership owner() {
        return state.owner();
    }

    public TableId id() {
        return state.owner().table();
    }

    /** Commits a change, unless another writer has meanwhile put a new copy into the table, or sealed it. */
    public <T> T change(Change<T> change) throws StoreException {
        return table.change(draft -> change.make(draft, stateIn(draft)));
    }

    public MirrorState stateIn(TableState now) throws StoreException {
        return MirrorState.of(name(), now)
                .filter(found ->
                        found.owner().table().equals(id()) && Objects.equals(found.sealedFor(), state.sealedFor()))
                .orElseThrow(() -> StoreException.retryable("Another writer has just changed " + name() + "."));
    }

    /** Changes the properties alone. */
    public Mirror with(UnaryOperator<MirrorState> edit) throws StoreException {
        return new Mirror(table, change((draft, now) -> {
            MirrorState next = edit.apply(now);
            next.store(draft, now);
            return next;
        }));
    }
}
