package io.hivesync.hive.acid;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.testing.ManualClock;
import io.hivesync.util.Daemons;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.jspecify.annotations.Nullable;

/** Answers the calls of an empty transaction on a loopback port, and can hang up instead of answering. */
final class FakeMetastore implements AutoCloseable {
    final ManualClock clock = new ManualClock();
    volatile LockState lockState = LockState.ACQUIRED;
    final List<String> calls = new CopyOnWriteArrayList<>();
    final List<Socket> sockets = new CopyOnWriteArrayList<>();

    /** Gains a permit for each connection that has ended. */
    final Semaphore ended = new Semaphore(0);

    private final ServerSocket server = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"));
    private final Map<String, Runnable> once = new ConcurrentHashMap<>();

    FakeMetastore() throws IOException {
        Daemons.start("fake metastore", this::accept);
    }

    Metastore client() {
        return new Metastore(new Configuration(false), "127.0.0.1:" + server.getLocalPort(), Identity.LOCAL, clock);
    }

    /** Runs an action when this call next arrives, before it is answered. */
    void during(String call, Runnable action) {
        once.put(call, action);
    }

    void hangUp() {
        sockets.forEach(IOUtils::closeQuietly);
    }

    private void accept() {
        try {
            while (!server.isClosed()) {
                Socket socket = server.accept();
                sockets.add(socket);
                Daemons.start("fake metastore", () -> serve(socket));
            }
        } catch (IOException e) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        var processor = new ThriftHiveMetastore.Processor<>((ThriftHiveMetastore.Iface) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ThriftHiveMetastore.Iface.class},
                (proxy, method, arguments) -> answer(method.getName())));
        try (socket) {
            socket.setTcpNoDelay(true);
            var protocol =
                    new TBinaryProtocol(new TIOStreamTransport(socket.getInputStream(), socket.getOutputStream()));
            while (!socket.isClosed()) {
                processor.process(protocol, protocol);
            }
        } catch (IOException | TException e) {
            // One side has hung up.
        }
        ended.release();
    }

    private @Nullable Object answer(String call) {
        calls.add(call);
        Optional.ofNullable(once.remove(call)).ifPresent(Runnable::run);
        return switch (call) {
            case "set_ugi", "get_all_databases" -> List.of();
            case "get_config_value" -> "";
            case "get_latest_txnid_in_conflict" -> 0L;
            case "open_txns" -> new OpenTxnsResponse(List.of(7L));
            case "lock", "check_lock" -> new LockResponse(1, lockState);
            case "show_locks" -> earlierLock();
            default -> null;
        };
    }

    @Override
    public void close() throws IOException {
        server.close();
        hangUp();
    }

    private static ShowLocksResponse earlierLock() {
        ShowLocksResponseElement lock =
                new ShowLocksResponseElement(0, "shop", LockState.ACQUIRED, LockType.EXCL_WRITE, 0, "ann", "etl1");
        lock.setTablename("orders");
        lock.setTxnid(7);
        lock.setAgentInfo("hive_query_1");
        ShowLocksResponse response = new ShowLocksResponse();
        response.addToLocks(lock);
        return response;
    }
}
