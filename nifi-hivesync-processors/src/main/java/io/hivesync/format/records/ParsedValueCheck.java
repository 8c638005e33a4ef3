package io.hivesync.format.records;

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
 * Checks the values that a Record Reader has parsed against the text that they came from. Readers silently round 1234567.89 to a
 * float, turn 007 into 7 and February 30 into February 29, and shift times by the JVM's zone. The format of the text is unknown here,
 * so the text is searched for words that would be parsed as one of the values but do not equal it.
 */
final class ParsedValueCheck {
    private static final int MOST_AT_ONCE = 100_000;
    private static final int LONGEST_WORD = 500;
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,18}");
    private static final Pattern DAY = Pattern.compile("(\\d{4})[-/](0[1-9]|1[0-2])[-/](29|3[01])");
    private static final Pattern TIME_OF_DAY =
            Pattern.compile("(?:[^:]*[T_-])?([01]?\\d|2[0-3]):([0-5]\\d)(:[0-5]\\d(?:\\.\\d{1,9})?)?");
    private static final String REMEDY =
            " Have the reader give this field as a string: use a schema that says so, or for CSV"
                    + " the Schema Access Strategy \"Use String Fields From Header\". In JSON, put long numbers in quotes.";

    private record Parsed(Object value, Records.Aspect aspect) {}

    private record Place(long record, String column) {
        BadRecords refusal(String cause) {
            return new BadRecords(record, column, cause + REMEDY);
        }
    }

    private final Supplier<InputStream> content;
    private final Map<Parsed, Place> unchecked = new HashMap<>();
    private final Map<LocalTime, Place> unseenTimes = new LinkedHashMap<>();

    ParsedValueCheck(Supplier<InputStream> content) {
        this.content = content;
    }

    void add(Object value, Records.Aspect aspect, long record, String column) {
        if (value instanceof LocalDateTime time) {
            unseenTimes.putIfAbsent(time.toLocalTime(), new Place(record, column));
            add(time.toLocalDate(), aspect, record, column);
        } else if (value instanceof LocalDate) {
            unchecked.putIfAbsent(new Parsed(value, Records.Aspect.VALUE), new Place(record, column));
        } else if (value instanceof Float || value instanceof Double) {
            unchecked.putIfAbsent(new Parsed(value, aspect), new Place(record, column));
        } else if (aspect == Records.Aspect.SPELLING && (value instanceof Number || value instanceof Boolean)) {
            unchecked.putIfAbsent(new Parsed(value.toString(), aspect), new Place(record, column));
        }
    }

    boolean isFull() {
        return unchecked.size() + unseenTimes.size() >= MOST_AT_ONCE;
    }

    void check() throws BadRecords, IOException {
        if (unchecked.isEmpty()) {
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
        if (!unseenTimes.isEmpty()) {
            Place first = unseenTimes.values().iterator().next();
            throw first.refusal(
                    "the Record Reader gave a time of day that the content does not have, so it may depend on NiFi's zone.");
        }
        unchecked.clear();
    }

    // Zero bytes are skipped, so that text in UTF-16 gives the same words.
    private void take(byte letter, StringBuilder word) throws BadRecords {
        if (letter > 0 && (Character.isLetterOrDigit(letter) || ".+-:/_".indexOf(letter) >= 0)) {
            // A colon at the start of a word belongs to JSON's syntax, and not to a time of day.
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
            Place place = unchecked.get(new Parsed(parsed, Records.Aspect.VALUE));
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
        Place place = unchecked.get(new Parsed(parsed, Records.Aspect.SPELLING));
        if (place != null && !parsed.toString().equals(word)) {
            throw place.refusal("the Record Reader took the text for a number or a boolean, and lost its spelling.");
        }
    }

    private void examineTime(String word) throws BadRecords {
        Matcher day = DAY.matcher(word);
        if (day.lookingAt()) {
            YearMonth month = YearMonth.of(Integer.parseInt(day.group(1)), Integer.parseInt(day.group(2)));
            Place place = unchecked.get(new Parsed(month.atEndOfMonth(), Records.Aspect.VALUE));
            if (place != null && !month.isValidDay(Integer.parseInt(day.group(3)))) {
                throw place.refusal("the Record Reader has moved a day that does not exist to the end of its month.");
            }
        }
        Matcher time = TIME_OF_DAY.matcher(word);
        if (!unseenTimes.isEmpty() && time.matches()) {
            unseenTimes.remove(LocalTime.parse((time.group(1).length() == 1 ? "0" : "") + time.group(1) + ":"
                    + time.group(2) + Objects.toString(time.group(3), "")));
        }
    }
}
