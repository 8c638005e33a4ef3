package io.hivesync.hive.ledger;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Sends a table that cannot be written directly and safely by the SQL path, for a while. */
public final class Fallback {
    private static final Duration TIME_ON_SQL = Duration.ofMinutes(10);

    public interface Direct<T> {
        T run() throws IOException, StoreException;
    }

    private final Consumer<String> warnings;
    private final Clock clock;
    private final Map<HiveName, Alarm> onSql = new ConcurrentHashMap<>();

    public Fallback(Consumer<String> warnings, Clock clock) {
        this.warnings = warnings;
        this.clock = clock;
    }

    public boolean isOnSql(HiveName table) {
        onSql.computeIfPresent(table, (name, end) -> end.isDue() ? null : end);
        return onSql.containsKey(table);
    }

    /** Returns the step's result, or empty if the step is still to be done by SQL. */
    public <T> Optional<T> tryDirectly(HiveName table, Direct<T> step) throws StoreException {
        try {
            return isOnSql(table) ? Optional.empty() : Optional.of(step.run());
        } catch (UnfitTable e) {
            onSql.put(table, new Alarm(clock).set(TIME_ON_SQL));
            warnings.accept(table + " goes by the slower SQL path, because it " + e.getMessage() + ".");
            return Optional.empty();
        } catch (IOException e) {
            throw DirectWriteFailure.of(table, e);
        }
    }
}
