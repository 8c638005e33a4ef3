package io.hivesync.hiveql.script;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.hivesync.hive.types.Value;
import io.hivesync.hive.types.Value.Kind;
import io.hivesync.hive.types.ValueParser;
import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a parameter from {@code hiveql.args.N.type} and {@code .value}, or from {@code .column}. */
final class ParameterAttributes {
    private static final JsonFactory JSON = new JsonFactory();
    private static final String BASE64 = "base64";

    private ParameterAttributes() {}

    static Parameter read(Map<String, String> attributes, int number) throws StoreException {
        String name = "hiveql.args." + number;
        String column = attributes.get(name + ".column");
        if (column != null) {
            Map<String, @Nullable String> fields = fields(name + ".column", column);
            JDBCType type = type("The column_type in " + name + ".column", String.valueOf(fields.get("column_type")));
            String of = " of column " + fields.get("name") + " in " + name + ".column";
            Value value = value("The value" + of, type, fields.get("value"), BASE64);
            Value previous = value("The last_value" + of, type, fields.get("last_value"), BASE64);
            return new Parameter(number, value, fields.containsKey("last_value") ? previous : null);
        }
        String type = attributes.get(name + ".type");
        if (type == null) {
            throw StoreException.permanent("The script has a ? number " + number + ", and the FlowFile has neither "
                    + name + ".type nor " + name + ".column. Set one of them.");
        }
        String format =
                attributes.getOrDefault(name + ".format", BASE64).strip().toLowerCase(Locale.ROOT);
        Value value = value(name + ".value", type(name + ".type", type), attributes.get(name + ".value"), format);
        return new Parameter(number, value, null);
    }

    // Numbers are kept as their text, so that none is rounded on the way.
    private static Map<String, @Nullable String> fields(String attribute, String json) throws StoreException {
        Map<String, @Nullable String> fields = new HashMap<>();
        try (JsonParser parser = JSON.createParser(json)) {
            boolean inArray = parser.nextToken() == JsonToken.START_ARRAY;
            boolean wellFormed = (inArray ? parser.nextToken() : parser.currentToken()) == JsonToken.START_OBJECT;
            while (wellFormed && parser.nextToken() == JsonToken.FIELD_NAME) {
                String field = parser.currentName();
                JsonToken token = parser.nextToken();
                wellFormed = token.isScalarValue();
                fields.put(field, token == JsonToken.VALUE_NULL ? null : parser.getText());
            }
            if (wellFormed
                    && (!inArray || parser.nextToken() == JsonToken.END_ARRAY)
                    && fields.containsKey("column_type")
                    && fields.containsKey("value")) {
                return fields;
            }
        } catch (IOException e) {
            // The parser's message would quote the row.
        }
        throw StoreException.permanent(
                attribute + " does not hold exactly one column, as a JSON object with column_type"
                        + " and value. Check that its JSON path names a column of this event.");
    }

    private static JDBCType type(String what, String text) throws StoreException {
        String typed = text.strip().toUpperCase(Locale.ROOT);
        try {
            return !typed.isEmpty() && Character.isLetter(typed.charAt(0))
                    ? JDBCType.valueOf(typed)
                    : JDBCType.valueOf(Integer.parseInt(typed));
        } catch (IllegalArgumentException e) {
            throw StoreException.permanent(what
                    + " is not a JDBC type. Use a code of java.sql.Types, such as 4 for INTEGER or 12 for VARCHAR.");
        }
    }

    private static Value value(String what, JDBCType type, @Nullable String text, String format) throws StoreException {
        if (text == null || type == JDBCType.NULL) {
            return Value.NULL;
        }
        try {
            return parse(type, text, format);
        } catch (IllegalArgumentException e) {
            throw StoreException.permanent(what + ", of type " + type + ", "
                    + (text.isBlank() ? "is empty. For NULL, leave the value out" : Redaction.describe(e)) + ".");
        }
    }

    private static Value parse(JDBCType type, String text, String format) {
        return switch (type) {
            case BIT, BOOLEAN -> ValueParser.bool(text);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> integer(text);
            case DECIMAL, NUMERIC ->
                new Value(Kind.NUMBER, ValueParser.number(text).toPlainString());
            case REAL -> ValueParser.floating(Kind.FLOAT, text);
            case FLOAT, DOUBLE -> ValueParser.floating(Kind.DOUBLE, text);
            case CHAR, VARCHAR, LONGVARCHAR, NCHAR, NVARCHAR, LONGNVARCHAR, CLOB, NCLOB -> text(text);
            case SQLXML, ROWID, DATALINK, OTHER -> text(text);
            case BINARY, VARBINARY, LONGVARBINARY, BLOB -> ValueParser.bytes(text, format);
            case DATE -> ValueParser.date(text);
            case TIME -> ValueParser.time(text);
            case TIME_WITH_TIMEZONE -> text(text.strip());
            case TIMESTAMP, TIMESTAMP_WITH_TIMEZONE -> ValueParser.timestamp(text);
            case NULL -> Value.NULL;
            case ARRAY, STRUCT, REF, REF_CURSOR, DISTINCT, JAVA_OBJECT ->
                throw new IllegalArgumentException(
                        "has no spelling as text. Bind its parts, as in array(?, ?) or named_struct('a', ?)");
        };
    }

    private static Value integer(String text) {
        BigDecimal number = ValueParser.number(text).stripTrailingZeros();
        if (number.scale() > 0) {
            throw new IllegalArgumentException("is not a whole number");
        }
        return new Value(Kind.NUMBER, number.toPlainString());
    }

    private static Value text(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException("holds half of a surrogate pair, which UTF-8 cannot spell");
        }
        return Value.of(text);
    }
}
