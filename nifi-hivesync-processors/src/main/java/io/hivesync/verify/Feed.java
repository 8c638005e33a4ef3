package io.hivesync.verify;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.StoreException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One running capture, the server that it reads, and how far both it and the sink have come. */
final class Feed implements AutoCloseable {
    private final CaptureLink link;
    private final MirrorReader mirrors;
    private final Patience patience;
    private volatile @Nullable SourceServer server;
    private @Nullable Charsets charsets;
    private volatile boolean closed;

    Feed(CaptureLink link, MirrorReader mirrors, Patience patience) {
        this.link = link;
        this.mirrors = mirrors;
        this.patience = patience;
    }

    CaptureLink link() {
        return link;
    }

    private boolean isRunning() {
        return !closed && !link.isClosed();
    }

    private CaptureLink.Status status() throws Unchecked {
        if (!isRunning()) {
            throw new Unchecked((closed ? "Verification" : "Capture") + " was stopped.");
        }
        return link.status().orElseThrow(() -> new Unchecked("Capture has not reached its source. See its bulletins."));
    }

    String source() throws Unchecked {
        return status().state().source();
    }

    SourceServer server() throws SQLException, Unchecked {
        SourceServer open = server;

        if (open == null || open.connection().isClosed()) {
            open = status().connect();
            server = open;
            charsets = new Charsets(open.connection());
        }
        return open;
    }

    KeyedRows rowsOf(Subject subject) throws SQLException, Unchecked {
        var unused = server();
        return new KeyedRows(subject.name(), subject.shape(), subject.life().selection(), requireNonNull(charsets));
    }

    /** Those that capture has, and those that it should have. Single events feed no mirror. */
    Set<TableName> tables() throws SQLException, Unchecked, InterruptedException {
        patience.await(
                "Capture has not reached its source.",
                () -> !isRunning() || link.status().isPresent());
        Set<TableName> names = new HashSet<>();
        if (status().settings().events().isEmpty()) {
            names.addAll(onServer());
            status().state().tables().forEach(table -> names.add(table.name()));
        }
        return names;
    }

    private List<TableName> onServer() throws SQLException, Unchecked {
        return status().settings().newFilter().select(new SourceCatalog(server()).tables());
    }

    Optional<CaptureState.Table> table(TableName name) throws Unchecked {
        return status().state().tables().stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
    }

    /** For a table that capture does not know: whether it is there although the binlog has never told of it. */
    boolean wasMadeUnlogged(TableName name) throws SQLException, Unchecked, InterruptedException {
        for (int look = 0; look < 2; look++) {
            if (!onServer().contains(name)) {
                return false;
            }
            awaitRead(name);
            if (table(name).isPresent()) {
                return false;
            }
        }
        return true;
    }

    /** Why a table has no mirror to compare, if that is as the user wants it. */
    Optional<String> exemptionOf(CaptureState.Table table) throws Unchecked {
        CaptureState.StoredGeneration life = table.generation();
        Target target = status().settings().rules().of(table.name()).target();
        if (target.keepsLog()) {
            return Optional.of("It is kept as a change log.");
        }
        boolean neverCopied = life == null
                ? !table.flags().contains(CaptureState.Flag.COPY_WANTED)
                : life.chain().copy() == null && life.chain().floor().equals(Sequence.NONE);
        return neverCopied && !target.existing()
                ? Optional.of("It is followed from a start position, with no copy.")
                : Optional.empty();
    }

    Subject subject(TableName name) throws Unchecked {
        return Subject.of(table(name).orElseThrow(() -> new Unchecked("It was dropped or renamed meanwhile.")));
    }

    void requireStill(Subject subject) throws Unchecked {
        if (!subject.isStill(subject(subject.name()))) {
            throw new Unchecked("It was altered, emptied or copied meanwhile.");
        }
    }

    /** Waits until capture has sent all that the source has committed by now, with what has cascaded from it to this table. */
    void awaitRead(TableName name) throws SQLException, Unchecked, InterruptedException {
        Position end = Position.endOf(server());
        patience.await("Capture is behind the source.", () -> {
            Position read = status().state().position();
            if (!read.serverId().equals(end.serverId())) {
                disconnect();
                throw new Unchecked("Capture has moved to another server.");
            }
            return read.file().hasReached(end.file());
        });
        long transaction = status().state().transaction();
        patience.await(
                "A foreign key's cascade has not reached it.",
                () -> status().state().notes().cascades().stream()
                        .noneMatch(cascade -> cascade.transaction() <= transaction
                                && cascade.reach().contains(name)));
    }

    /** Waits until both servers show all that capture has sent of the table. */
    void awaitApplied(Subject subject) throws SQLException, StoreException, Unchecked, InterruptedException {
        Position read = status().state().position();
        long batch = subject(subject.name()).life().chain().previous();
        server().awaitVisible(read.file(), read.gtids());
        patience.await(
                "The sink has not applied its changes.",
                () -> mirrors.hasApplied(subject.life().id(), batch));
    }

    void await(Future<Void> request) throws Unchecked, InterruptedException {
        patience.await("Capture has not taken up the repair.", () -> request.isDone() || !isRunning());
        if (!request.isDone()) {
            throw new Unchecked("It was stopped before the repair.");
        }
    }

    private void disconnect() {
        Optional.ofNullable(server).ifPresent(SourceServer::close);
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
