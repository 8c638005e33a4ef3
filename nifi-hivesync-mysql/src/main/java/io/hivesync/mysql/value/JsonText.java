package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.mysql.binlog.Bytes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Prints MySQL's binary JSON to the letter as SELECT does. */
final class JsonText {
    private static final int SMALL_OBJECT = 0;
    private static final int LARGE_OBJECT = 1;
    private static final int SMALL_ARRAY = 2;
    private static final int LARGE_ARRAY = 3;
    private static final int LITERAL = 4;
    private static final int INT16 = 5;
    private static final int UINT16 = 6;
    private static final int INT32 = 7;
    private static final int UINT32 = 8;
    private static final int INT64 = 9;
    private static final int UINT64 = 10;
    private static final int DOUBLE = 11;
    private static final int STRING = 12;
    private static final int OPAQUE = 15;

    private static final List<String> LITERALS = List.of("null", "true", "false");
    private static final int DEEPEST = 128;
    private static final int PLAIN_DIGITS = 15;
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(76, new byte[] {'\n'});

    private final byte[] document;
    private final StringBuilder out = new StringBuilder();

    /** No two values share bytes. Counting them stops offsets that overlap from multiplying the text. */
    private long unclaimedBytes;

    private interface MemberVisitor {
        /** The key is empty in an array. */
        void visit(String key, int type, int offset);
    }

    JsonText(byte[] document) {
        // The server reads a value of no bytes as null.
        this.document = document.length == 0 ? new byte[] {LITERAL, 0} : document;
        this.unclaimedBytes = document.length;
    }

    String print() {
        value(document[0], 1, 0);
        return out.toString();
    }

    JsonTree tree() {
        return tree(document[0], 1, 0);
    }

    private JsonTree tree(int type, int start, int depth) {
        checkDepth(depth);
        if (type == SMALL_OBJECT || type == LARGE_OBJECT) {
            SortedMap<String, JsonTree> byKey = new TreeMap<>(JsonTree.KEY_ORDER);
            members(type, start, (key, inner, offset) -> byKey.put(key, tree(inner, offset, depth + 1)));
            return new JsonTree.ObjectNode(byKey);
        }
        if (type == SMALL_ARRAY || type == LARGE_ARRAY) {
            List<JsonTree> values = new ArrayList<>();
            members(type, start, (key, inner, offset) -> values.add(tree(inner, offset, depth + 1)));
            return new JsonTree.ArrayNode(values);
        }
        out.setLength(0);
        value(type, start, depth);
        return new JsonTree.Scalar(out.toString());
    }

    static void checkDepth(int depth) {
        if (depth > DEEPEST) {
            throw new IllegalArgumentException("a JSON value is nested deeper than MySQL allows");
        }
    }

    private int claim(int length) {
        unclaimedBytes -= Integer.toUnsignedLong(length);
        if (unclaimedBytes < 0) {
            throw new IllegalArgumentException("a JSON value holds more than fits in it");
        }
        return length;
    }

    private ByteBuffer at(int offset) {
        return Bytes.wrap(document, offset, document.length - offset);
    }

    private void value(int type, int offset, int depth) {
        ByteBuffer in = at(offset);
        switch (type) {
            case SMALL_OBJECT, LARGE_OBJECT, SMALL_ARRAY, LARGE_ARRAY -> container(type, offset, depth);
            case LITERAL -> out.append(LITERALS.get(in.get()));
            case INT16 -> out.append(in.getShort());
            case UINT16 -> out.append(Bytes.u16(in));
            case INT32 -> out.append(in.getInt());
            case UINT32 -> out.append(Integer.toUnsignedLong(in.getInt()));
            case INT64 -> out.append(in.getLong());
            case UINT64 -> out.append(Long.toUnsignedString(in.getLong()));
            case DOUBLE -> out.append(number(in.getDouble()));
            case STRING -> quote(out, Bytes.utf8(in, claim(variableLength(in))));
            case OPAQUE -> opaque(Bytes.u8(in), Bytes.take(in, claim(variableLength(in))));
            default -> throw new IllegalArgumentException("a JSON value has the unknown type " + type);
        }
    }

    private void container(int type, int start, int depth) {
        checkDepth(depth);
        boolean object = type <= LARGE_OBJECT;
        int first = out.append(object ? '{' : '[').length();
        members(type, start, (key, inner, offset) -> {
            out.append(out.length() > first ? ", " : "");
            if (object) {
                quote(out, key);
                out.append(": ");
            }
            value(inner, offset, depth + 1);
        });
        out.append(object ? '}' : ']');
    }

    private void members(int type, int start, MemberVisitor visitor) {
        boolean object = type <= LARGE_OBJECT;
        int width = type == LARGE_OBJECT || type == LARGE_ARRAY ? Integer.BYTES : Short.BYTES;
        int count = Math.toIntExact(Bytes.littleEndian(at(start), width));
        ByteBuffer keys = at(start + 2 * width);
        ByteBuffer values = at(keys.position() + (object ? count * (width + Short.BYTES) : 0));
        for (int i = 0; i < count; i++) {
            claim(1 + width);
            String key =
                    object ? Bytes.utf8(at(start + (int) Bytes.littleEndian(keys, width)), claim(Bytes.u16(keys))) : "";
            int valueType = Bytes.u8(values);
            int slot = values.position();
            int offset = (int) Bytes.littleEndian(values, width);
            boolean inline = valueType >= LITERAL && valueType <= (width == Integer.BYTES ? UINT32 : UINT16);
            visitor.visit(key, valueType, inline ? slot : start + offset);
        }
    }

    private static int variableLength(ByteBuffer in) {
        int length = 0;
        int part = 0x80;
        for (int shift = 0; part >= 0x80; shift += 7) {
            if (shift >= Integer.SIZE) {
                throw new IllegalArgumentException("a JSON value has a malformed length");
            }
            part = Bytes.u8(in);
            length |= (part & 0x7f) << shift;
        }
        return length;
    }

    /** Prints a value of an SQL type that JSON has no form for. The codes are the protocol's column types. */
    private void opaque(int sqlType, byte[] bytes) {
        ByteBuffer in = Bytes.wrap(bytes, 0, bytes.length);
        switch (sqlType) {
            case 246 -> out.append(DecimalCodec.text(Arrays.copyOfRange(bytes, 2, bytes.length), bytes[0], bytes[1]));
            case 10 -> quote(out, TemporalText.packedDate(in.getLong()).toString());
            case 11 -> quote(out, TemporalText.packedTime(in.getLong(), 6));
            case 7, 12 -> quote(out, TemporalText.packedDateTime(in.getLong(), 6));
            case 253 -> quote(out, new String(bytes, UTF_8));
            default -> quote(out, "base64:type" + sqlType + ":" + BASE64.encodeToString(bytes));
        }
    }

    /** Prints the fewest digits that read back as the same double, with an exponent only if very large or small. */
    private static String number(double value) {
        if (value == 0) {
            return Double.toString(value);
        }
        BigDecimal exact = new BigDecimal(value);
        BigDecimal shortest = exact.round(new MathContext(1, RoundingMode.HALF_EVEN));
        for (int digits = 2; shortest.doubleValue() != value; digits++) {
            shortest = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
        }
        shortest = shortest.stripTrailingZeros();
        int point = shortest.precision() - shortest.scale();
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || shortest.scale() > 0)) {
            return shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
        }
        return shortest.scaleByPowerOfTen(1 - point).toPlainString() + "e" + (point - 1);
    }

    static void quote(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(c);
            if (escape >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (c < ' ') {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }
}
