package io.hivesync.format;

import io.hivesync.hive.records.BadRecords;
import io.hivesync.hive.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks values that a Record Reader has parsed against the text that they came from. Readers round 1234567.89 to a float,
 * make 7 of 007 and February 29 of February 30, and move times by the JVM's zone, all without a word. The text's format is
 * unknown here, so it is searched for words that would be read as such a value and are not that value.
 */
final class Doubts {
    private static final int MOST_AT_ONCE = 100_000;
    private static final int LONGEST_WORD = 500;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,18}");
    private static final Pattern DAY = Pattern.compile("(\\d{4})[-/](0[1-9]|1[0-2])[-/](29|3[01])");
    private static final Pattern CLOCK =
            Pattern.compile("(?:[^:]*[T_-])?([01]?\\d|2[0-3]):([0-5]\\d)(:[0-5]\\d(?:\\.\\d{1,9})?)?");
    private static final String REMEDY =
            " Have the reader give this field as a string: use a schema that says so, or for CSV"
                    + " the Schema Access Strategy \"Use String Fields From Header\". In JSON, put long numbers in quotes.";

    private record Doubt(Object value, Records.Aspect aspect) {}

    private record Place(long record, String column) {
        BadRecords refusal(String cause) {
            return new BadRecords(record, column, cause + REMEDY);
        }
    }

    private final Supplier<InputStream> content;
    private final Map<Doubt, Place> doubts = new HashMap<>();
    private final Map<LocalTime, Place> unseenClocks = new LinkedHashMap<>();

    Doubts(Supplier<InputStream> content) {
        this.content = content;
    }

    void add(Object value, Records.Aspect aspect, long record, String column) {
        if (value instanceof LocalDateTime time) {
            unseenClocks.putIfAbsent(time.toLocalTime(), new Place(record, column));
            add(time.toLocalDate(), aspect, record, column);
        } else if (value instanceof LocalDate) {
            doubts.putIfAbsent(new Doubt(value, Records.Aspect.VALUE), new Place(record, column));
        } else if (value instanceof Float || value instanceof Double) {
            doubts.putIfAbsent(new Doubt(value, aspect), new Place(record, column));
        } else if (aspect == Records.Aspect.SPELLING && (value instanceof Number || value instanceof Boolean)) {
            doubts.putIfAbsent(new Doubt(value.toString(), aspect), new Place(record, column));
        }
    }

    boolean areMany() {
        return doubts.size() + unseenClocks.size() >= MOST_AT_ONCE;
    }

    void settle() throws BadRecords, IOException {
        if (doubts.isEmpty()) {
            return;
        }
        try (InputStream in = content.get()) {
            StringBuilder word = new StringBuilder();
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                for (int i = 0; i < count; i++) {
                    take(buffer[i], word);
                }
            }
            take((byte) ' ', word);
        }
        if (!unseenClocks.isEmpty()) {
            throw unseenClocks
                    .values()
                    .iterator()
                    .next()
                    .refusal(
                            "the Record Reader gave a time of day that the content does not have, so it may depend on NiFi's zone.");
        }
        doubts.clear();
    }

    // Zero bytes are passed over for the sake of UTF-16.
    private void take(byte letter, StringBuilder word) throws BadRecords {
        if (letter > 0 && (Character.isLetterOrDigit(letter) || ".+-:/_".indexOf(letter) >= 0)) {
            // A colon outside a time of day is JSON's.
            if ((letter != ':' || !word.isEmpty()) && word.length() < LONGEST_WORD) {
                word.append((char) letter);
            }
        } else if (letter != 0 && !word.isEmpty()) {
            examine(word.toString());
            word.setLength(0);
        }
    }

    private void examine(String word) throws BadRecords {
        if (NUMBER.matcher(word).matches()) {
            examineNumber(word);
        } else if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            requireSpelling(word.toLowerCase(Locale.ROOT), word);
        } else {
            examineTime(word);
        }
    }

    private void examineNumber(String word) throws BadRecords {
        if (INTEGER.matcher(word).matches()) {
            requireSpelling(Long.valueOf(word).toString(), word);
        }
        for (Object parsed : List.<Object>of(Float.valueOf(word), Double.valueOf(word))) {
            requireSpelling(parsed, word);
            Place place = doubts.get(new Doubt(parsed, Records.Aspect.VALUE));
            if (place != null
                    && !(Double.isFinite(((Number) parsed).doubleValue()) && isSame(parsed, new BigDecimal(word)))) {
                throw place.refusal("the Record Reader has rounded the number.");
            }
        }
    }

    private static boolean isSame(Object parsed, BigDecimal written) {
        return new BigDecimal(parsed.toString()).compareTo(written) == 0;
    }

    private void requireSpelling(Object parsed, String word) throws BadRecords {
        Place place = doubts.get(new Doubt(parsed, Records.Aspect.SPELLING));
        if (place != null && !parsed.toString().equals(word)) {
            throw place.refusal("the Record Reader took the text for a number or a boolean, and lost its spelling.");
        }
    }

    private void examineTime(String word) throws BadRecords {
        Matcher day = DAY.matcher(word);
        if (day.lookingAt()) {
            YearMonth month = YearMonth.of(Integer.parseInt(day.group(1)), Integer.parseInt(day.group(2)));
            Place place = doubts.get(new Doubt(month.atEndOfMonth(), Records.Aspect.VALUE));
            if (place != null && !month.isValidDay(Integer.parseInt(day.group(3)))) {
                throw place.refusal("the Record Reader has moved a day that does not exist to the end of its month.");
            }
        }
        Matcher clock = CLOCK.matcher(word);
        if (!unseenClocks.isEmpty() && clock.matches()) {
            unseenClocks.remove(LocalTime.parse((clock.group(1).length() == 1 ? "0" : "") + clock.group(1) + ":"
                    + clock.group(2) + Objects.toString(clock.group(3), "")));
        }
    }
}
