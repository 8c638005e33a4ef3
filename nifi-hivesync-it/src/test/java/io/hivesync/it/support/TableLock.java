package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.apache.thrift.TServiceClient;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** A lock on a table, taken in the stack's metastore, since HiveQL has no way to hold one. */
public final class TableLock extends TServiceClient {
    private final ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor(
            new ThreadFactoryBuilder().setDaemon(true).build());
    private long id;

    private TableLock(TSocket socket) {
        super(new TBinaryProtocol(socket));
    }

    /** Takes an exclusive lock. */
    public static TableLock take(HiveServer hive, String database, String table) throws Exception {
        return take(hive, database, table, LockType.EXCLUSIVE);
    }

    /** Takes the lock that keeps out writers and lets readers in. Hive 3 has it under another name. */
    public static TableLock takeToWrite(HiveServer hive, String database, String table) throws Exception {
        return take(hive, database, table, hive.line() == HiveLine.FOUR ? LockType.EXCL_WRITE : LockType.SHARED_WRITE);
    }

    /** Takes the shared lock that a running query holds. */
    public static TableLock takeToRead(HiveServer hive, String database, String table) throws Exception {
        return take(hive, database, table, LockType.SHARED_READ);
    }

    private static TableLock take(HiveServer hive, String database, String table, LockType type) throws Exception {
        TSocket socket = new TSocket("127.0.0.1", hive.metastorePort());
        socket.open();
        LockComponent component = new LockComponent(type, LockLevel.TABLE, database);
        component.setTablename(table);
        component.setOperationType(DataOperationType.NO_TXN);
        TableLock lock = new TableLock(socket);
        ThriftHiveMetastore.lock_result result = new ThriftHiveMetastore.lock_result();
        lock.sendBase("lock", new ThriftHiveMetastore.lock_args(new LockRequest(List.of(component), "test", "test")));
        lock.receiveBase(result, "lock");
        assertThat(result.getSuccess().getState()).isEqualTo(LockState.ACQUIRED);
        lock.id = result.getSuccess().getLockid();
        lock.heartbeats.scheduleWithFixedDelay(lock::keep, 2, 2, TimeUnit.SECONDS);
        return lock;
    }

    // The metastore drops a lock that has no heartbeat, so without one a slow test would lose its lock halfway.
    private synchronized void keep() {
        HeartbeatRequest request = new HeartbeatRequest();
        request.setLockid(id);
        try {
            sendBase("heartbeat", new ThriftHiveMetastore.heartbeat_args(request));
            receiveBase(new ThriftHiveMetastore.heartbeat_result(), "heartbeat");
        } catch (TException closed) {
            heartbeats.shutdown();
        }
    }

    public synchronized void release() throws TException {
        heartbeats.shutdown();
        sendBase("unlock", new ThriftHiveMetastore.unlock_args(new UnlockRequest(id)));
        receiveBase(new ThriftHiveMetastore.unlock_result(), "unlock");
        getInputProtocol().getTransport().close();
    }
}
