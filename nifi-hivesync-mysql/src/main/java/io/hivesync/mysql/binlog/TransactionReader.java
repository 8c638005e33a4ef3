package io.hivesync.mysql.binlog;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.BinlogTransaction.Outcome;
import java.io.IOException;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Groups events into transactions. Its position moves past one only when the caller has finished with it. */
public final class TransactionReader implements AutoCloseable {
    private static final Pattern CONTROL = Pattern.compile(
            "(BEGIN|COMMIT|ROLLBACK TO|ROLLBACK|SAVEPOINT|XA START|XA END|XA COMMIT|XA ROLLBACK)(?: (.*))?",
            Pattern.DOTALL);

    private final SourceServer server;
    private final EventStream stream;
    private final Predicate<TableName> wanted;
    private @Nullable Gtids gtids;
    private FilePosition boundary;
    private Group group = new Group();
    private boolean idle;

    /** The transaction being read. */
    private static final class Group {
        private final EventBuffer events = new EventBuffer();
        private final Map<String, EventBuffer.Savepoint> savepoints = new HashMap<>();
        private final Set<Long> unwantedTables = new HashSet<>();
        private @Nullable Event gtid;
        private boolean awaitsCommit;
        private boolean ended;
        private String xid = "";
    }

    /** Opens the flow's own reader. For tables that are not wanted, it keeps only the heads of row events. */
    public TransactionReader(SourceServer server, Position start, Predicate<TableName> wanted) throws SQLException {
        this(server, start, wanted, server.settings().serverId().orElseGet(EventStream::randomServerId));
    }

    private TransactionReader(SourceServer server, Position start, Predicate<TableName> wanted, long serverId)
            throws SQLException {
        Resumption.Start resumed = Resumption.of(server, start);
        this.gtids = resumed.read();
        this.server = server;
        this.wanted = wanted;
        this.stream = EventStream.resume(server, resumed.file(), resumed.after(), serverId);
        this.boundary = start.isInFilesOf(server) ? start.file() : stream.position();
    }

    private TransactionReader(SourceServer server, FilePosition start, Predicate<TableName> wanted)
            throws SQLException {
        this.server = server;
        this.wanted = wanted;
        this.stream = EventStream.peek(server, start);
        this.boundary = start;
    }

    /** Reads an earlier stretch again, beside the flow's own reader. */
    public static TransactionReader beside(SourceServer server, FilePosition start, Predicate<TableName> wanted)
            throws SQLException {
        return new TransactionReader(server, start, wanted);
    }

    /** Reads an earlier stretch again from a position that may be another server's. */
    public static TransactionReader beside(SourceServer server, Position start, Predicate<TableName> wanted)
            throws SQLException {
        return new TransactionReader(server, start, wanted, EventStream.randomServerId());
    }

    /** The transaction that {@link #read} returned counts as unfinished until {@link #finish} is called. */
    public Landmarks landmarks() {
        Gtids none = server.isMariaDb() ? new MariaDbGtids("") : new MySqlGtids("");
        Gtids own = group.ended && gtids != null ? withGroup(none) : null;
        return new Landmarks(stream.landmarks().file(), stream.landmarks().began(), own == null ? "" : own.text());
    }

    public FilePosition boundary() {
        return boundary;
    }

    public Position position() {
        return new Position(boundary, gtids == null ? null : gtids.text(), server.id());
    }

    /** Returns the position after the transaction that {@link #read} returned, or {@link #position} once finished. */
    public Position positionAfter() {
        if (!group.ended) {
            return position();
        }
        Gtids after = withGroup(gtids == null ? null : gtids.copy());
        return new Position(stream.position(), after == null ? null : after.text(), server.id());
    }

    /** Returns {@link Resumption#unlogged} for its position, and from then on counts those transactions as read. */
    public String takeUnlogged() throws SQLException {
        String unlogged = Resumption.unlogged(server, position());
        if (gtids != null && !unlogged.isEmpty()) {
            gtids = new MySqlGtids(gtids.text() + "," + unlogged);
        }
        return unlogged;
    }

    /** Tells whether the server had nothing to send when last asked. */
    public boolean isIdle() {
        return idle;
    }

    /** Reads one event, and returns the transaction that it ends. Call {@link #finish} when done with that. */
    public Optional<BinlogTransaction> read() throws SQLException, IOException {
        Event event = stream.next();
        idle = event.kind() == EventKind.HEARTBEAT;
        Outcome outcome = accept(event);
        if (outcome != null) {
            group.ended = true;
            return Optional.of(
                    new BinlogTransaction(group.events, outcome, group.xid, stream.position(), event.epochMillis()));
        }
        if (group.gtid == null
                && !group.awaitsCommit
                && (idle || stream.position().hasReached(boundary))) {
            boundary = stream.position();
        }
        return Optional.empty();
    }

    /** Reads one event and discards it. */
    void pass() throws SQLException, IOException {
        if (read().isPresent()) {
            finish();
        }
    }

    public void finish() throws IOException {
        gtids = withGroup(gtids);
        boundary = stream.position();
        discardGroup();
    }

    /**
     * Adds the GTID of the transaction being read. After one without a GTID, no set describes the position, so it
     * returns null.
     */
    private @Nullable Gtids withGroup(@Nullable Gtids before) {
        if (before == null || group.gtid == null) {
            return before;
        }
        if (group.gtid.kind() == EventKind.ANONYMOUS_GTID) {
            return null;
        }
        before.add(group.gtid);
        return before;
    }

    private void discardGroup() throws IOException {
        group.events.close();
        group = new Group();
    }

    private @Nullable Outcome accept(Event event) throws SQLException, IOException {
        switch (event.kind()) {
            case MARIADB_GTID, MYSQL_GTID, ANONYMOUS_GTID -> {
                // A group that is still open was cut short by a crash of the server, and never committed.
                discardGroup();
                group.gtid = event;
                group.awaitsCommit = event.kind() == EventKind.MARIADB_GTID && !MariaDbGtids.isStandalone(event);
            }
            case TABLE_MAP -> {
                TableMap table = TableMap.of(event);
                if (!wanted.test(table.name())) {
                    group.unwantedTables.add(table.id());
                }
                group.events.add(event);
            }
            case INSERT_ROWS, UPDATE_ROWS, DELETE_ROWS -> {
                boolean unwanted = group.unwantedTables.contains(new RowsEvent(event).tableId());
                group.events.add(unwanted ? event.head(RowsEvent.HEAD_LENGTH) : event);
            }
            case QUERY -> {
                return acceptQuery(event);
            }
            case INCIDENT -> {
                return acceptStatement(event);
            }
            case COMMIT -> {
                return Outcome.COMMITTED;
            }
            case XA_PREPARE -> {
                boolean onePhase = event.body().get() != 0;
                return onePhase ? Outcome.COMMITTED : Outcome.XA_PREPARED;
            }
            case COMPRESSED_TRANSACTION, UNKNOWN -> throw new IllegalStateException("The stream gives no such event");
            case PREVIOUS_GTIDS -> {
                if (gtids == null && server.hasGtids()) {
                    // The event leaves out the GTIDs that were loaded with a dump.
                    gtids = new MySqlGtids(MySqlGtids.decode(event.body()).text() + "," + server.global("gtid_purged"));
                }
            }
            case GTID_LIST -> {
                Set<Long> listed = MariaDbGtids.domainsIn(event);
                if (gtids instanceof MariaDbGtids read && !listed.containsAll(read.domains())) {
                    read.retireAllBut(listed, server.global("gtid_binlog_state"));
                }
            }
            case ROTATE, FORMAT, HEARTBEAT, FILLER -> {}
        }
        return null;
    }

    private @Nullable Outcome acceptQuery(Event event) throws IOException {
        Matcher control = CONTROL.matcher(QueryEvent.of(event).serverText());
        if (!control.matches()) {
            return acceptStatement(event);
        }
        String argument = Objects.toString(control.group(2), "");
        if (control.group(1).startsWith("XA ")) {
            group.xid = argument;
        }
        switch (control.group(1)) {
            case "COMMIT" -> {
                return Outcome.COMMITTED;
            }
            case "ROLLBACK" -> {
                return Outcome.ROLLED_BACK;
            }
            case "XA COMMIT" -> {
                return Outcome.XA_COMMITTED;
            }
            case "XA ROLLBACK" -> {
                return Outcome.XA_ROLLED_BACK;
            }
            case "SAVEPOINT" -> group.savepoints.put(savepoint(argument), group.events.savepoint());
            case "ROLLBACK TO" -> {
                // A savepoint set before the transaction's first write is not always logged.
                group.events.rollBackTo(
                        group.savepoints.getOrDefault(savepoint(argument), new EventBuffer.Savepoint(0, 0)));
            }
            default -> group.awaitsCommit = true;
        }
        return null;
    }

    // The server matches savepoint names without regard to case or accents, and quotes them as the session's mode says.
    private static String savepoint(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFD)
                .replaceAll("[`\"\\p{M}]", "")
                .toLowerCase(Locale.ROOT);
    }

    private @Nullable Outcome acceptStatement(Event event) throws IOException {
        group.events.add(event);
        return group.awaitsCommit ? null : Outcome.COMMITTED;
    }

    @Override
    public void close() throws IOException {
        stream.close();
        group.events.close();
    }
}
