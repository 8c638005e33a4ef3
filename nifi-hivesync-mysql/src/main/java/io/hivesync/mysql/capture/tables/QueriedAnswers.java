package io.hivesync.mysql.capture.tables;

import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.ServerAnswers;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Answers the questions about one statement by querying the source, as they come up. */
public record QueriedAnswers(SourceServer server, LoggedStatement statement) implements ServerAnswers {
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern WHOLE_SECONDS = Pattern.compile("[12]\\d{3}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d");
    private static final String UTC = "+00:00";

    /** Carries a failed query out through the table editor, which knows nothing of JDBC. */
    public static final class Unanswered extends RuntimeException {
        private static final long serialVersionUID = 1;

        public final SQLException fault;

        Unanswered(SQLException fault) {
            super(fault);
            this.fault = fault;
        }
    }

    @Override
    public String now() {
        return second() + fraction();
    }

    @Override
    public Optional<String> localNow() {
        return convert(second(), UTC, statement.query().timeZone()).map(local -> local + fraction());
    }

    @Override
    public Optional<String> inUtc(String time) {
        return convert(time, statement.query().timeZone(), UTC);
    }

    @Override
    public boolean hasFixedZone() {
        String zone = statement.query().timeZone();
        return (zone.equals("SYSTEM") ? server.variable("system_time_zone") : zone).matches("|UTC|[+-]\\d\\d:\\d\\d");
    }

    @Override
    public String asStored(String text, String charset) {
        boolean same = charset.equals("utf8mb4") || (CharsetNames.isAscii(text) && !charset.equals("swe7"));
        return same ? text : ask("CONVERT(CONVERT(? USING " + Sql.quote(charset) + ") USING utf8mb4)", text);
    }

    private String second() {
        return SECONDS.format(Instant.ofEpochMilli(statement.event().epochMillis()));
    }

    private String fraction() {
        int micros = statement.query().microseconds();
        return micros >= 0 ? String.format(Locale.ROOT, ".%06d", micros) : "";
    }

    private Optional<String> convert(String time, String from, String to) {
        if (from.isEmpty() || to.isEmpty() || !WHOLE_SECONDS.matcher(time).matches()) {
            return Optional.empty();
        }
        return Optional.of(ask("LEFT(CONVERT_TZ(?, ?, ?), 19)", time, from, to))
                .filter(converted -> !converted.isEmpty());
    }

    private String ask(String expression, String... parameters) {
        try {
            return server.select(expression, parameters);
        } catch (SQLException e) {
            throw new Unanswered(e);
        }
    }
}
