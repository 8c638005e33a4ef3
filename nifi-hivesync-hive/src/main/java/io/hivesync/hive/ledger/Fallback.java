package io.hivesync.hive.ledger;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Hands the tables that cannot be written directly and safely to the SQL path, for a while. */
public final class Fallback {
    private static final Duration TIME_ON_SQL = Duration.ofMinutes(10);

    public interface Step {
        void run() throws IOException, StoreException;
    }

    private final Consumer<String> warnings;
    private final Map<HiveName, Instant> onSqlUntil = new ConcurrentHashMap<>();

    public Fallback(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    public boolean isOnSql(HiveName table) {
        return Instant.now().isBefore(onSqlUntil.getOrDefault(table, Instant.MIN));
    }

    /** False where the step is still to be done by SQL. */
    public boolean tryDirectly(HiveName table, Step step) throws StoreException {
        if (isOnSql(table)) {
            return false;
        }
        try {
            step.run();
            return true;
        } catch (UnfitTable e) {
            onSqlUntil.put(table, Instant.now().plus(TIME_ON_SQL));
            warnings.accept(table + " goes by the slower SQL path, because it " + e.getMessage() + ".");
            return false;
        } catch (IOException e) {
            throw DirectWriteFailure.of(table, e);
        }
    }
}
