package io.hivesync.hadoop.metastore;

import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.model.HiveName;
import io.hivesync.util.Alarm;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.utils.JavaUtils;

/** The metastore's exclusive lock on tables, outside any transaction. Every engine takes it to commit to an Iceberg table there. */
public final class MetastoreLock implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration HEARTBEAT = Duration.ofSeconds(3);

    private final Metastore metastore;
    private final LockResponse asked;
    private final Future<?> heartbeat;

    private MetastoreLock(Metastore metastore, Set<HiveName> names) throws IOException {
        List<LockComponent> tables = new ArrayList<>();
        for (HiveName name : names) {
            LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.database());
            table.setTablename(name.table());
            tables.add(table);
        }
        LockRequest request = new LockRequest(tables, metastore.user(), JavaUtils.hostname());
        request.setAgentInfo("HiveSync");
        this.metastore = metastore;
        this.asked = metastore.askOnce(client -> client.lock(request));
        this.heartbeat = metastore.repeat(this::beat, HEARTBEAT);
    }

    /** Returns once it holds the lock. */
    public static MetastoreLock on(HiveName name, Metastore metastore) throws IOException {
        MetastoreLock lock = new MetastoreLock(metastore, Set.of(name));
        try {
            await(metastore, lock.asked, Set.of(name), new Alarm(metastore.clock()).set(PATIENCE)::isDue);
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** Returns nothing if anyone else has a lock on one of these names. It does not wait, so no query queues behind it. */
    public static Optional<MetastoreLock> ifFree(Set<HiveName> names, Metastore metastore) throws IOException {
        MetastoreLock lock = new MetastoreLock(metastore, names);
        if (lock.asked.getState() == LockState.ACQUIRED) {
            return Optional.of(lock);
        }
        lock.close();
        return Optional.empty();
    }

    /** Returns once a request for locks on these tables is granted, be it a transaction's or not. */
    public static void await(Metastore metastore, LockResponse asked, Set<HiveName> tables, BooleanSupplier givenUp)
            throws IOException {
        CheckLockRequest check = new CheckLockRequest(asked.getLockid());
        LockResponse answer = asked;
        while (answer.getState() != LockState.ACQUIRED) {
            if (givenUp.getAsBoolean()) {
                throw TablesLocked.before(asked.getLockid(), tables, metastore);
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
            answer = metastore.ask(client -> client.check_lock(check));
        }
    }

    /** Throws if the metastore has let the lock time out. */
    public void renew() throws IOException {
        HeartbeatRequest request = new HeartbeatRequest();
        request.setLockid(asked.getLockid());
        metastore.tell(client -> client.heartbeat(request));
    }

    private void beat() {
        try {
            renew();
        } catch (IOException e) {
            // The commit renews the lock once more, and then finds out.
        }
    }

    @Override
    public void close() {
        heartbeat.cancel(false);
        try {
            metastore.unlock(asked.getLockid());
        } catch (IOException e) {
            // With no more heartbeats, the metastore ends it.
        }
    }
}
