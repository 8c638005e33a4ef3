package io.hivesync.mysql.capture.state;

import io.hivesync.model.Batch;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.store.MirrorReader;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What joins one running capture to the mirrors: it reads them through this, and verification watches it and asks it for repairs. */
public final class CaptureLink {
    /** Something to put right, which is done once its rows, or the wish for a copy, have gone out. */
    public record Request(TableName table, @Nullable TableId life, List<String> keys, CompletableFuture<Void> done) {}

    /** Capture as of its last delivery. */
    public record Status(CaptureSettings settings, CaptureState state, SourceServer server) {
        /** Connects to the server that capture reads. */
        public SourceServer connect() throws SQLException {
            return server.beside(server.connector().node());
        }
    }

    private final Optional<MirrorReader> mirrors;
    private final List<Consumer<Batch>> watchers = new CopyOnWriteArrayList<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private volatile @Nullable Status status;
    private volatile boolean closed;

    /** Without mirrors to read, a foreign key's cascade costs a copy. */
    public CaptureLink(Optional<MirrorReader> mirrors) {
        this.mirrors = mirrors;
    }

    public Optional<MirrorReader> mirrors() {
        return mirrors;
    }

    /** Notes that capture has stopped. */
    public void close() {
        closed = true;
        status = null;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Empty until the first delivery. */
    public Optional<Status> status() {
        return Optional.ofNullable(status);
    }

    // Together, so that whoever begins to watch either sees a batch or finds it in the status.
    public synchronized void delivered(Status now, List<Batch> batches) {
        watchers.forEach(batches::forEach);
        status = now;
    }

    /** Shows a watcher every batch that the status does not yet include, on capture's thread. */
    public synchronized void watch(Consumer<Batch> watcher) {
        watchers.add(watcher);
    }

    public void stopWatching(Consumer<Batch> watcher) {
        watchers.remove(watcher);
    }

    /** Has the rows with these {@link RowKey}s read again. */
    public Future<Void> repair(TableName table, TableId life, List<String> keys) {
        return ask(new Request(table, life, keys, new CompletableFuture<>()));
    }

    /** Has a table copied into a new Hive table, where it has one of its own. */
    public Future<Void> copyAnew(TableName table) {
        return ask(new Request(table, null, List.of(), new CompletableFuture<>()));
    }

    private Future<Void> ask(Request request) {
        requests.add(request);
        return request.done();
    }

    /** Those that are not done. They outlast a lost connection. */
    public List<Request> requests() {
        requests.removeIf(request -> request.done().isDone());
        return requests;
    }
}
