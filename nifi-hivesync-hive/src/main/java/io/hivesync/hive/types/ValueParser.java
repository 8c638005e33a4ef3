package io.hivesync.hive.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.hivesync.hive.types.Value.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads values from the ways people spell them. A refusal is an IllegalArgumentException whose message says what was
 * expected, and never quotes the value.
 */
public final class ValueParser {
    /** A date or time in the one spelling that every version of Hive reads the same way. */
    public static final Pattern PLAIN_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?)?");

    // This exponent is far beyond any column, and small enough that 1e999999999 is never written out.
    private static final int WIDEST_EXPONENT = 400;
    private static final int DATE_LENGTH = 10;
    private static final int LAST_YEAR = 9999;

    private static final Pattern MILLIS = Pattern.compile("-?\\d{1,18}");
    private static final Pattern COMPACT_DATE = Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])[0-3]\\d");
    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}:[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?");
    private static final Pattern ISO = Pattern.compile(
            "(?i)(?<date>\\d{4}-\\d\\d-\\d\\d)"
                    + "(?:[T ](?<minute>\\d\\d:\\d\\d)(?<second>:\\d\\d(?:\\.\\d{1,9})?)? ?(?<offset>Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private ValueParser() {}

    public static Value bool(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> new Value(Kind.BOOLEAN, "true");
            case "false", "0" -> new Value(Kind.BOOLEAN, "false");
            default -> throw new IllegalArgumentException("is not true, false, 1 or 0");
        };
    }

    public static BigDecimal number(String text) {
        BigDecimal number;
        try {
            number = new BigDecimal(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("is not a number");
        }
        if (Math.abs((long) number.scale()) > WIDEST_EXPONENT) {
            throw new IllegalArgumentException("is out of range");
        }
        return number;
    }

    /** Returns the nearest FLOAT or DOUBLE. */
    public static Value floating(Kind kind, String text) {
        String typed = text.strip();
        if (isNotFinite(typed)) {
            return new Value(kind, typed);
        }
        boolean zero = number(typed).signum() == 0;
        double nearest = kind == Kind.FLOAT ? Float.parseFloat(typed) : Double.parseDouble(typed);
        if (Double.isInfinite(nearest) || (nearest == 0 && !zero)) {
            throw new IllegalArgumentException("is out of range");
        }
        return new Value(kind, kind == Kind.FLOAT ? Float.toString((float) nearest) : Double.toString(nearest));
    }

    static boolean isNotFinite(String text) {
        return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
    }

    public static Value bytes(String text, String format) {
        if (!format.matches("base64|hex|ascii")) {
            throw new IllegalArgumentException("has a .format other than base64, hex or ascii");
        }
        try {
            return Value.of(
                    switch (format) {
                        case "hex" -> HexFormat.of().parseHex(text.strip());
                        case "ascii" -> text.getBytes(UTF_8);
                        default -> Base64.getDecoder().decode(text.replaceAll("\\s", ""));
                    });
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("is not " + format + ". Name its spelling in the attribute .format");
        }
    }

    /** Reads a date. For epoch milliseconds, that is the day in UTC. */
    public static Value date(String text) {
        String typed = text.strip();
        if (COMPACT_DATE.matcher(typed).matches()) {
            throw new IllegalArgumentException("could be yyyyMMdd or epoch milliseconds. Write it as yyyy-MM-dd");
        }
        return MILLIS.matcher(typed).matches()
                ? new Value(Kind.DATE, ofMillis(typed).substring(0, DATE_LENGTH))
                : isoDate(typed);
    }

    public static Value timestamp(String text) {
        String typed = text.strip();
        return MILLIS.matcher(typed).matches() ? new Value(Kind.TIMESTAMP, ofMillis(typed)) : isoTimestamp(typed);
    }

    /** Reads a time of day as text, since Hive has no type for it. */
    public static Value time(String text) {
        String typed = text.strip();
        if (MILLIS.matcher(typed).matches()) {
            return Value.of(ofMillis(typed).substring(DATE_LENGTH + 1));
        }
        if (!TIME.matcher(typed).matches()) {
            throw new IllegalArgumentException("is not a time such as 23:59:59");
        }
        return Value.of(typed);
    }

    static Value isoDate(String text) {
        String timestamp = isoTimestamp(text).text();
        if (!timestamp.substring(DATE_LENGTH).matches("[ 0:.]*")) {
            throw new IllegalArgumentException("has a time of day, which a date would lose");
        }
        return new Value(Kind.DATE, timestamp.substring(0, DATE_LENGTH));
    }

    /** Keeps the fields as they are, those of a zero date too, unless an offset moves them to UTC. */
    static Value isoTimestamp(String text) {
        Matcher iso = ISO.matcher(text.strip());
        if (!iso.matches()) {
            throw new IllegalArgumentException("is not a date or time such as 2024-12-31 or 2024-12-31 23:59:59");
        }
        String time = requireNonNullElse(iso.group("minute"), "00:00") + requireNonNullElse(iso.group("second"), ":00");
        if (iso.group("offset") == null) {
            return new Value(Kind.TIMESTAMP, iso.group("date") + " " + time);
        }
        try {
            ZoneOffset offset = ZoneOffset.of(iso.group("offset").toUpperCase(Locale.ROOT));
            LocalDateTime local = LocalDateTime.parse(iso.group("date") + "T" + time);
            return new Value(Kind.TIMESTAMP, print(local.toInstant(offset)));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("is a date or time that does not exist");
        }
    }

    private static String ofMillis(String millis) {
        return print(Instant.ofEpochMilli(Long.parseLong(millis)));
    }

    private static String print(Instant instant) {
        OffsetDateTime utc = instant.atOffset(ZoneOffset.UTC);
        if (utc.getYear() < 1 || utc.getYear() > LAST_YEAR) {
            throw new IllegalArgumentException("is outside the years 1 to 9999");
        }
        return print(utc.toLocalDateTime());
    }

    /** Returns a time as Hive spells it, with no zeros at the end of its fraction. */
    public static String print(LocalDateTime time) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
}
