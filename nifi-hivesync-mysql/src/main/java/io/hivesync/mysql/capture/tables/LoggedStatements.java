package io.hivesync.mysql.capture.tables;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.binlog.EventKind;
import io.hivesync.mysql.binlog.EventStream;
import io.hivesync.mysql.binlog.QueryEvent;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.mysql.statement.StatementReader;
import io.hivesync.mysql.value.Charsets;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the binlog's statements, including those that lie ahead of capture's position. */
public final class LoggedStatements {
    private record Ahead(FilePosition position, Effect effect) {}

    private final SourceServer server;
    private final Charsets charsets;
    private final Deque<Ahead> ahead = new ArrayDeque<>();
    private @Nullable FilePosition scanned;

    LoggedStatements(SourceServer server, Charsets charsets) {
        this.server = server;
        this.charsets = charsets;
    }

    public LoggedStatement read(Event event) throws SQLException {
        QueryEvent query = QueryEvent.of(event);
        String client = charsets.ofCollation(query.collations().client());
        String sql = charsets.decoder(client).decode(query.text(), 0, query.text().length);
        boolean exactText = !client.equals("binary")
                && client.equals(charsets.ofCollation(query.collations().connection()));
        Session session = new Session(
                server.isMariaDb(), query.sqlMode(), query.database(), query.explicitTimestamps(), exactText);
        List<Effect> effects = query.takesEffect() ? StatementReader.read(sql, session, server::fold) : List.of();
        return new LoggedStatement(event, query, sql, session, effects);
    }

    /** Tells whether a table has kept its shape from a position to the present end of the binlog. */
    public boolean shapeStillHolds(TableName table, FilePosition from) throws SQLException {
        return shapeHolds(table, from, server.binlogEnd());
    }

    /**
     * Tells whether a table had the same shape at two positions. The catalog shows only the present, so this is how it
     * is known to hold for the past. Each stretch of the binlog is scanned once.
     */
    boolean shapeHolds(TableName table, FilePosition from, FilePosition to) throws SQLException {
        while (!ahead.isEmpty() && from.hasReached(ahead.getFirst().position())) {
            ahead.removeFirst();
        }
        FilePosition start = scanned == null || from.hasReached(scanned) ? from : scanned;
        if (!start.hasReached(to)) {
            scan(start, to);
        }
        return ahead.stream().noneMatch(later -> later.effect().mayReshape(table));
    }

    private void scan(FilePosition from, FilePosition to) throws SQLException {
        try (EventStream stream = EventStream.peek(server, from)) {
            while (!stream.position().hasReached(to)) {
                Event event = stream.next();
                if (event.kind() == EventKind.QUERY) {
                    read(event).effects().stream()
                            .filter(Effect::isTableDdl)
                            .forEach(effect -> ahead.add(new Ahead(stream.position(), effect)));
                }
            }
            scanned = stream.position();
        }
    }
}
