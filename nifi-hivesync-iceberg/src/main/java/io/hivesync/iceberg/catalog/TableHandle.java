package io.hivesync.iceberg.catalog;

import io.hivesync.lake.table.LakeCalls;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** A handle on one Iceberg table. Its changes take turns. */
public final class TableHandle {

    /** Builds a commit. It runs again, on a new draft, if another writer has committed first. */
    public interface Change<T> {
        T make(Draft draft) throws StoreException, IOException;
    }

    private final HiveName name;
    private final TableOperations operations;
    private final String uuid;
    private final Object turn = new Object();
    private volatile TableMetadata seen;

    TableHandle(HiveName name, Table table) {
        this.name = name;
        this.operations = ((HasTableOperations) table).operations();
        this.seen = operations.current();
        this.uuid = seen.uuid();
    }

    public HiveName name() {
        return name;
    }

    /** Returns the table as it was when this handle last read or changed it. It asks no server. */
    public Table seen() {
        return new Draft(name.toString(), operations, seen).table();
    }

    /** Returns a draft of the table as it is now, for reading it and for writing files that a later change adds. */
    public Draft read() throws StoreException {
        return Lake.CALLS.call("read " + name, () -> {
            synchronized (turn) {
                return newDraft();
            }
        });
    }

    private Draft newDraft() {
        TableMetadata now;
        try {
            now = operations.refresh();
        } catch (IllegalStateException anotherTable) {
            now = null;
        }
        if (now == null || !uuid.equals(now.uuid())) {
            throw new NoSuchTableException("Another table has just taken the name %s", name);
        }
        seen = now;
        return new Draft(name.toString(), operations, now);
    }

    /** Commits all that the change does, or nothing. If this throws, the commit may still have happened. */
    public <T> T change(Change<T> change) throws StoreException {
        return Lake.CALLS.call("write " + name, () -> {
            synchronized (turn) {
                return LakeCalls.untilFirst(() -> attempt(change));
            }
        });
    }

    private <T> T attempt(Change<T> change) throws StoreException, IOException {
        Draft draft = newDraft();
        T result;
        try {
            result = change.make(draft);
        } catch (StoreException | IOException | RuntimeException e) {
            draft.discard();
            throw e;
        }
        try {
            draft.publish();
        } catch (CommitFailedException e) {
            draft.discard();
            throw e;
        }
        seen = draft.current();
        return result;
    }
}
