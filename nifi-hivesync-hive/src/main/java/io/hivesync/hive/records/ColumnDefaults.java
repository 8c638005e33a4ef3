package io.hivesync.hive.records;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.orc.TypeDescription;

/** Works out the DEFAULT expressions that need no Hive. */
final class ColumnDefaults {
    private static final Pattern CAST =
            Pattern.compile("(?is)CAST\\s*\\((.*)\\s+AS\\s+(\\w+(?:\\([\\d, ]+\\))?)\\s*\\)");
    private static final Pattern QUOTED =
            Pattern.compile("(?i)(?:DATE|TIMESTAMP)?\\s*(?:'([^'\\\\]*)'|\"([^\"\\\\]*)\")");
    private static final Pattern NUMBER = Pattern.compile("(?i)(-?\\d+(?:\\.\\d+)?)(?:[YSLDF]|BD)?");

    private ColumnDefaults() {}

    /** Returns the value as a record would give it, or nothing for an expression that only Hive can evaluate. */
    static Optional<Object> valueOf(String expression, TypeDescription type, Instant now) {
        String text = expression.strip();
        Matcher cast = CAST.matcher(text);
        if (cast.matches() && cast.group(2).replace(" ", "").equalsIgnoreCase(type.toString())) {
            return valueOf(cast.group(1), type, now);
        }
        Matcher quoted = QUOTED.matcher(text);
        if (quoted.matches()) {
            return Optional.of(quoted.group(quoted.group(1) == null ? 2 : 1));
        }
        Matcher number = NUMBER.matcher(text);
        if (number.matches()) {
            return Optional.of(number.group(1));
        }
        return switch (text.toLowerCase(Locale.ROOT).replace("()", "")) {
            case "true", "false" -> Optional.of(text);
            case "current_timestamp" ->
                Optional.of(now.truncatedTo(ChronoUnit.MILLIS).toString());
            case "current_date" ->
                Optional.of(LocalDate.ofInstant(now, ZoneOffset.UTC).toString());
            default -> Optional.empty();
        };
    }
}
