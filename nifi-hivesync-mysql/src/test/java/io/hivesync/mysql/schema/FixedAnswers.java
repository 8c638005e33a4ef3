package io.hivesync.mysql.schema;

import io.hivesync.mysql.statement.StatementReader;
import java.util.Optional;

/** Answers for a server whose clock stands still, and whose columns can hold any text. */
public enum FixedAnswers implements ServerAnswers {
    IN_UTC,
    IN_UNKNOWN_ZONE;

    /** Applies one statement's first effect to a table. */
    public static Optional<TableEditor.Result> apply(SourceTable table, String sql, Session session) {
        Alteration clauses =
                StatementReader.read(sql, session, name -> name).get(0).clauses();
        return TableEditor.apply(table, clauses, session, "utf8mb4", IN_UNKNOWN_ZONE);
    }

    /** Returns the shape that a CREATE TABLE statement gives. */
    public static SourceTable create(String sql) {
        return apply(SourceTable.empty("utf8mb4"), sql, Session.PLAIN)
                .orElseThrow()
                .table();
    }

    @Override
    public String now() {
        return "2020-01-02 03:04:05.000006";
    }

    @Override
    public Optional<String> localNow() {
        return inUtc(now());
    }

    @Override
    public Optional<String> inUtc(String time) {
        return hasFixedZone() ? Optional.of(time) : Optional.empty();
    }

    @Override
    public boolean hasFixedZone() {
        return this == IN_UTC;
    }

    @Override
    public String asStored(String text, String charset) {
        return text;
    }
}
