package io.hivesync.it.hiveql;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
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
    private long id;

    private TableLock(TSocket socket) {
        super(new TBinaryProtocol(socket));
    }

    /** An exclusive one. */
    public static TableLock take(HiveServer hive, String database, String table) throws Exception {
        return take(hive, database, table, LockType.EXCLUSIVE);
    }

    /** The one that a running query holds. */
    public static TableLock takeToRead(HiveServer hive, String database, String table) throws Exception {
        return take(hive, database, table, LockType.SHARED_READ);
    }

    private static TableLock take(HiveServer hive, String database, String table, LockType type) throws Exception {
        Home stack = new Home(hive.siteFile().resolve("../../..").normalize());
        TSocket socket = new TSocket("127.0.0.1", stack.port("metastore"));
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
        return lock;
    }

    public void release() throws TException {
        sendBase("unlock", new ThriftHiveMetastore.unlock_args(new UnlockRequest(id)));
        receiveBase(new ThriftHiveMetastore.unlock_result(), "unlock");
        getInputProtocol().getTransport().close();
    }
}
