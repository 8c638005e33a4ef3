package io.hivesync.hive.pool;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoType;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;
import org.apache.hive.service.rpc.thrift.THandleIdentifier;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.apache.hive.service.rpc.thrift.TStatusCode;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/** Opens, describes and closes sessions over HTTP, and can forget them or fall silent. */
public final class FakeHiveServer implements AutoCloseable {
    private final HttpServer http;
    private final AtomicInteger nextId = new AtomicInteger();
    private final List<TSessionHandle> sessions = new CopyOnWriteArrayList<>();
    private final List<Map<String, String>> opened = new CopyOnWriteArrayList<>();
    private volatile boolean silent;

    public FakeHiveServer(int port) throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), port), 0);
        http.createContext("/cliservice", this::serve);
        http.start();
    }

    public int port() {
        return http.getAddress().getPort();
    }

    public String url() {
        return "jdbc:hive2://127.0.0.1:" + port() + "/default;transportMode=http";
    }

    /** The settings that each session so far asked for. */
    public List<Map<String, String>> opened() {
        return opened;
    }

    public int liveSessions() {
        return sessions.size();
    }

    void forgetSessions() {
        sessions.clear();
    }

    void fallSilent() {
        silent = true;
    }

    @Override
    public void close() {
        http.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        if (silent) {
            return;
        }
        TCLIService.Iface service = (TCLIService.Iface) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TCLIService.Iface.class},
                (proxy, method, arguments) -> answer(arguments[0]));
        try (exchange) {
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            TBinaryProtocol protocol = new TBinaryProtocol(new TIOStreamTransport(exchange.getRequestBody(), reply));
            new TCLIService.Processor<>(service).process(protocol, protocol);
            exchange.sendResponseHeaders(200, reply.size());
            reply.writeTo(exchange.getResponseBody());
        } catch (TException e) {
            throw new IOException(e);
        }
    }

    private Object answer(Object request) {
        if (request instanceof TOpenSessionReq open) {
            ByteBuffer id = ByteBuffer.allocate(16).putInt(0, nextId.incrementAndGet());
            TSessionHandle session = new TSessionHandle(new THandleIdentifier(id, id));
            sessions.add(session);
            opened.add(open.getConfiguration());
            TOpenSessionResp response =
                    new TOpenSessionResp(status(true), TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10);
            response.setSessionHandle(session);
            response.setConfiguration(Map.of());
            return response;
        }
        if (request instanceof TGetInfoReq info) {
            String value = info.getInfoType() == TGetInfoType.CLI_DBMS_VER ? "9.8.7" : "Fake Hive";
            return new TGetInfoResp(
                    status(sessions.contains(info.getSessionHandle())), TGetInfoValue.stringValue(value));
        }
        if (request instanceof TCloseSessionReq close) {
            return new TCloseSessionResp(status(sessions.remove(close.getSessionHandle())));
        }
        throw new UnsupportedOperationException(request.getClass().getName());
    }

    private static TStatus status(boolean success) {
        return new TStatus(success ? TStatusCode.SUCCESS_STATUS : TStatusCode.ERROR_STATUS);
    }
}
