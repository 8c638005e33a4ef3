package io.hivesync.store;

import io.hivesync.model.Target;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A table format that the sink writes, such as Hive ACID. The ordering rules know a format only through this interface
 * and those that it returns. {@code DestinationContract} tests an implementation.
 *
 * <p>These rules hold for every method of them:
 *
 * <ul>
 *   <li><b>Failure.</b> A step that throws may have taken effect wholly, partly or not at all. The sink calls it again
 *       with the same changes, so repeating a step must be harmless. {@link StoreException.Kind} says whether it does.
 *   <li><b>Conflict.</b> Other NiFi nodes may write the same tables at the same time. Two commits to one table must not
 *       overlap: take the table's lock before reading the rows that a commit replaces, or check at commit that they
 *       are unchanged. The writer that loses waits, or throws a {@link StoreException#retryable} exception. A conflict
 *       is never permanent.
 *   <li><b>Threads.</b> Steps for different tables run at the same time, on different threads.
 *   <li><b>Privacy.</b> No message holds a value of a row.
 * </ul>
 */
public interface Destination extends AutoCloseable {
    /** Work that the sink repeats on its maintenance thread, such as compaction. The purpose follows the word "Cannot". */
    record Upkeep(String purpose, Duration pause, Task task) {}

    interface Task {
        void run() throws StoreException, IOException;
    }

    /** Throws a permanent exception, with the remedy, if tables of this kind cannot be kept here. It comes before each batch. */
    void require(Target target) throws StoreException;

    /** Returns whether one commit can hold several tables. It asks no server. */
    boolean commitsTogether();

    /** Returns the zone in which no commit may span two days, if the format marks the end of each. It asks no server. */
    default Optional<ZoneId> dayZone() {
        return Optional.empty();
    }

    /** Returns whether the least time between rounds also holds after a full one, so as to spare a server that others use. */
    default boolean pausesInBacklog() {
        return true;
    }

    /** Returns a ledger that has given out nothing yet. It connects only when it is used. */
    Ledger ledger();

    /** Opens a store that has cached nothing, and creates what it needs. The sink opens a new one after each outage. */
    MirrorStore mirrors() throws StoreException;

    /** Opens a store for change logs, under the same terms as {@link #mirrors}. */
    LogStore logs() throws StoreException;

    /** Returns a reader, which needs no right to write. It connects only when it is used. */
    MirrorReader reader();

    List<Upkeep> upkeep();

    /** Ends the steps that are running, and makes later ones fail. Any thread may call it. It may block if a server hangs. */
    void cancel();

    @Override
    void close();
}
