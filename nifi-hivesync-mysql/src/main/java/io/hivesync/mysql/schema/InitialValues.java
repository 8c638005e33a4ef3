package io.hivesync.mysql.schema;

import static java.math.RoundingMode.HALF_UP;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.hivesync.model.ColumnType;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the value that the server gives to old rows in a new column. It takes only the plain spellings of each
 * type, whose meaning is the same in every version and mode.
 */
record InitialValues(Session session, ServerAnswers server) {
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,20}");
    private static final Pattern FIXED = Pattern.compile("[+-]?(?:\\d{1,65}\\.?\\d{0,30}|\\.\\d{1,30})");
    private static final Pattern AS_PRINTED = Pattern.compile("0|-?[1-9]\\d{0,17}");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern DATE_TIME = Pattern.compile(DATE + " \\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?");
    private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?");
    private static final String ZERO_DATE = "0000-00-00";
    private static final String MIDNIGHT = "00:00:00";

    /** Returns the column with its initial value, or nothing if only the server knows that value. */
    Optional<SourceColumn> fill(SourceColumn column, Literal byDefault) {
        if (column.filling() != SourceColumn.Filling.GIVEN) {
            return Optional.empty();
        }
        Literal.Kind kind = byDefault.kind();
        if (column.nullable() && (kind == Literal.Kind.ABSENT || kind == Literal.Kind.NULL)) {
            return Optional.of(column);
        }
        SourceType type = column.type();
        Object value = kind == Literal.Kind.ABSENT ? implicit(type) : given(type, byDefault);
        return Optional.ofNullable(value)
                .map(known -> column.startingAs(type.columnType().print(known)));
    }

    private @Nullable Object implicit(SourceType type) {
        if (type.is("enum")) {
            return type.labels().get(0);
        }
        if (type.is("timestamp") && !session.explicitTimestamps()) {
            return null;
        }
        if (type.is("json")) {
            return "null";
        }
        boolean text = ColumnSpec.hasCharset(type) || type.columnType() == ColumnType.BINARY;
        return given(type, text ? new Literal(Literal.Kind.STRING, "") : new Literal(Literal.Kind.NUMBER, "0"));
    }

    private @Nullable Object given(SourceType type, Literal literal) {
        Literal.Kind kind = literal.kind();
        String text = literal.text();
        if (kind == Literal.Kind.NOW) {
            return now(type, text);
        }
        if (kind == Literal.Kind.BYTES || kind == Literal.Kind.BITS) {
            return type.is("bit") && !text.isEmpty()
                    ? bit(type, new BigInteger(text, kind == Literal.Kind.BITS ? 2 : 16))
                    : kind == Literal.Kind.BYTES ? bytes(type, HexFormat.of().parseHex(text)) : null;
        }
        if (kind == Literal.Kind.LATE_STRING) {
            // MySQL gives a TEXT or a BLOB a default in no other way.
            return type.largeBytes() > 0 || type.is("char", "varchar", "varbinary") ? string(type, text) : null;
        }
        if (kind != Literal.Kind.NUMBER && kind != Literal.Kind.STRING) {
            return null;
        }
        boolean number = kind == Literal.Kind.NUMBER;
        return switch (type.name()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" ->
                matches(WHOLE, text) ? integer(type, new BigInteger(text)) : null;
            case "bit" -> number && matches(WHOLE, text) ? bit(type, new BigInteger(text)) : null;
            case "year" -> !type.hasTwoDigitYears() && (text.matches("[12]\\d{3}") || isZero(literal)) ? text : null;
            case "decimal" ->
                matches(FIXED, text)
                        ? new BigDecimal(text).setScale(type.scale(), HALF_UP).toPlainString()
                        : null;
            case "float", "double" -> floating(type, text);
            case "date" ->
                isZero(literal) ? ZERO_DATE : matches(DATE, text) && !InvalidDates.isInvalid(text) ? text : null;
            case "datetime", "timestamp" -> dateTime(type, literal);
            case "time" -> isZero(literal) ? scaled(MIDNIGHT, type) : matches(TIME, text) ? scaled(text, type) : null;
            case "enum" -> number ? null : label(type, text);
            case "set" -> number ? null : labels(type, text);
            default -> number && !matches(AS_PRINTED, text) ? null : string(type, text);
        };
    }

    private static boolean matches(Pattern form, String text) {
        return form.matcher(text).matches();
    }

    private static boolean isZero(Literal literal) {
        return literal.equals(new Literal(Literal.Kind.NUMBER, "0"));
    }

    private static @Nullable BigInteger integer(SourceType type, BigInteger value) {
        return value.bitLength() <= type.integerBits() - (type.unsigned() ? 0 : 1) ? value : null;
    }

    private static @Nullable Object bit(SourceType type, BigInteger value) {
        if (value.bitLength() > Math.max(1, type.size())) {
            return null;
        }
        return type.size() == 1 ? Boolean.valueOf(value.signum() != 0) : value;
    }

    private static @Nullable Object floating(SourceType type, String text) {
        if (!matches(FIXED, text) || (type.size() > 0 && new BigDecimal(text).scale() > Math.min(type.scale(), 4))) {
            return null;
        }
        double value = Double.parseDouble(text) + 0d;
        // The server rounds a DOUBLE(m,d) by a sum, which can be off in the last bit.
        if (type.size() > 0 && !type.is("float") && value * 16 != Math.rint(value * 16)) {
            return null;
        }
        return type.is("float") ? (Object) (float) value : (Object) value;
    }

    private @Nullable String dateTime(SourceType type, Literal literal) {
        String text = isZero(literal) ? ZERO_DATE : literal.text();
        String whole = matches(DATE, text) ? text + " " + MIDNIGHT : text;
        String stored = type.is("datetime") || whole.matches("[-0 :.]+")
                ? whole
                : server.inUtc(text).orElse(null);
        return stored != null && matches(DATE_TIME, stored) && !InvalidDates.isInvalid(stored)
                ? scaled(stored, type)
                : null;
    }

    private @Nullable String now(SourceType type, String digits) {
        String time = type.is("timestamp")
                ? server.now()
                : type.is("datetime") ? server.localNow().orElse(null) : null;
        boolean fullPrecision =
                digits.equals(Integer.toString(type.scale())) || (digits.isEmpty() && type.scale() == 0);
        if (time == null || !fullPrecision || (type.scale() > 0 && !time.contains("."))) {
            return null;
        }
        return time.substring(
                0, ZERO_DATE.length() + 1 + MIDNIGHT.length() + (type.scale() > 0 ? 1 + type.scale() : 0));
    }

    /** Pads a time to the type's digits after the point. It returns null if the time would have to be rounded. */
    private static @Nullable String scaled(String time, SourceType type) {
        int point = time.indexOf('.');
        int digits = point < 0 ? 0 : time.length() - point - 1;
        if (digits > type.scale()) {
            return null;
        }
        return time + (point < 0 && type.scale() > 0 ? "." : "") + "0".repeat(type.scale() - digits);
    }

    private @Nullable String label(SourceType type, String text) {
        List<@Nullable String> alike =
                type.labels().stream().filter(text::equalsIgnoreCase).toList();
        return alike.size() == 1 && Labels.areDistinct(type, session) && arrivesWhole(type, text) ? alike.get(0) : null;
    }

    private @Nullable String labels(SourceType type, String text) {
        List<@Nullable String> members = new ArrayList<>();
        for (String member : text.isEmpty() ? new String[0] : text.split(",", -1)) {
            members.add(label(type, member));
        }
        return members.contains(null)
                ? null
                : type.labels().stream().filter(members::contains).collect(joining(","));
    }

    private @Nullable Object string(SourceType type, String text) {
        if (!ColumnSpec.hasCharset(type)) {
            return CharsetNames.isAscii(text) ? bytes(type, text.getBytes(US_ASCII)) : null;
        }
        boolean fits = text.length() <= Math.max(type.size(), type.largeBytes() / 4);
        if (!fits || !arrivesWhole(type, text)) {
            return null;
        }
        return type.is("char") ? text.replaceFirst(" +\\z", "") : text;
    }

    private boolean arrivesWhole(SourceType type, String text) {
        boolean readRightly = CharsetNames.isAscii(text) || (session.exactText() && text.indexOf(0xfffd) < 0);
        return readRightly && server.asStored(text, type.charset()).equals(text);
    }

    private static byte @Nullable [] bytes(SourceType type, byte[] value) {
        boolean holdsAnyBytes = type.is("binary", "varbinary") || type.name().endsWith("blob");
        if (!holdsAnyBytes || value.length > Math.max(type.size(), type.largeBytes())) {
            return null;
        }
        return type.is("binary") ? Arrays.copyOf(value, type.size()) : value;
    }
}
