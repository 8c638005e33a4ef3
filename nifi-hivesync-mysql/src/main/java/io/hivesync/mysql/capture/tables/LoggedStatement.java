package io.hivesync.mysql.capture.tables;

import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.binlog.QueryEvent;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.statement.Effect;
import java.util.List;

/** A statement from the binlog. Its text may hold a password, so it goes out only if it is DDL on a captured table. */
public record LoggedStatement(Event event, QueryEvent query, String sql, Session session, List<Effect> effects) {}
