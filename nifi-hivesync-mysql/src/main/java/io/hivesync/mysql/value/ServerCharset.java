package io.hivesync.mysql.value;

import static java.util.stream.Collectors.joining;

import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Bytes;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a legacy character set by the table that the server itself converts with. Java's tables of the same names
 * differ from MySQL's in places, and Java lacks several.
 */
final class ServerCharset implements TextDecoder {
    private static final int SHIFT_TO_THREE_BYTES = 0x8f;

    // GB18030 numbers its four-byte forms. The first are a table, and those of U+10000 and above follow in order.
    private static final int TABLED_FOUR_BYTE_FORMS = 50_400;
    private static final int FIRST_SUPPLEMENTARY_FORM = 189_000;

    private static final String BYTES = IntStream.range(0, 256)
            .mapToObj(value -> "SELECT " + value + " n")
            .collect(joining(" UNION ALL ", "(", ")"));

    /** The index is the value of one byte or two, or 0x10000 plus the number of a longer form. */
    private final @Nullable String[] characters;

    private final boolean hasFourByteForms;

    private ServerCharset(int longestCharacter) {
        characters = new String[longestCharacter == 1 ? 0x100 : 0x20000];
        hasFourByteForms = longestCharacter == 4;
    }

    static ServerCharset load(Connection connection, String name) throws SQLException {
        String sql = "SELECT MAXLEN FROM information_schema.CHARACTER_SETS WHERE CHARACTER_SET_NAME = ?";
        int longest = Sql.one(connection, sql, row -> row.getInt(1), name);
        ServerCharset charset = new ServerCharset(longest);
        charset.fill(connection, name, "SELECT n code, CHAR(n) bytes FROM " + BYTES + " a");
        String pairs = " bytes FROM " + BYTES + " a, " + BYTES + " b WHERE a.n >= 128";
        if (longest > 1) {
            charset.fill(connection, name, "SELECT a.n * 256 + b.n code, CHAR(a.n, b.n)" + pairs);
        }
        if (longest == 3) {
            charset.fill(connection, name, "SELECT 65536 + a.n * 256 + b.n code, CHAR(143, a.n, b.n)" + pairs);
        }
        if (longest == 4) {
            String form = "CHAR(129 + n DIV 12600, 48 + n DIV 1260 % 10, 129 + n DIV 10 % 126, 48 + n % 10)";
            String numbers = "(SELECT a.n * 256 + b.n n FROM " + BYTES + " a, " + BYTES + " b) f WHERE n < "
                    + TABLED_FOUR_BYTE_FORMS;
            charset.fill(connection, name, "SELECT 65536 + n code, " + form + " bytes FROM " + numbers);
        }
        return charset;
    }

    private void fill(Connection connection, String name, String candidates) throws SQLException {
        String text = "CONVERT(bytes USING " + Sql.quote(name) + ")";
        String sql = "SELECT code, CONVERT(" + text + " USING utf8mb4) FROM (" + candidates + ") c WHERE CHAR_LENGTH("
                + text + ") = 1 AND HEX(" + text + ") = HEX(bytes)";
        Sql.map(connection, sql, row -> row.getInt(1), row -> row.getString(2))
                .forEach((code, one) -> characters[code] = one);
    }

    @Override
    public String decode(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length);
        int at = offset;
        while (at < offset + length) {
            at += appendNext(text, bytes, at, offset + length - at);
        }
        return text.toString();
    }

    private int appendNext(StringBuilder text, byte[] bytes, int at, int left) {
        int first = Byte.toUnsignedInt(bytes[at]);
        if (first >= 0x80 && characters.length > 0x100 && left >= 2) {
            if (append(text, pair(bytes, at))) {
                return 2;
            }
            if (first == SHIFT_TO_THREE_BYTES && left >= 3 && append(text, 0x10000 + pair(bytes, at + 1))) {
                return 3;
            }
            if (hasFourByteForms && left >= 4) {
                appendFourByteForm(text, ByteBuffer.wrap(bytes, at, 4));
                return 4;
            }
        }
        if (!append(text, first)) {
            text.append('?');
        }
        return 1;
    }

    private void appendFourByteForm(StringBuilder text, ByteBuffer form) {
        int high = (Bytes.u8(form) - 129) * 10 + Bytes.u8(form) - 48;
        int number = high * 1260 + (Bytes.u8(form) - 129) * 10 + Bytes.u8(form) - 48;
        int codePoint = Character.MIN_SUPPLEMENTARY_CODE_POINT + number - FIRST_SUPPLEMENTARY_FORM;
        if (Character.isSupplementaryCodePoint(codePoint)) {
            text.appendCodePoint(codePoint);
        } else if (number >= TABLED_FOUR_BYTE_FORMS || !append(text, 0x10000 + number)) {
            text.append('?');
        }
    }

    private static int pair(byte[] bytes, int at) {
        return Byte.toUnsignedInt(bytes[at]) << Byte.SIZE | Byte.toUnsignedInt(bytes[at + 1]);
    }

    private boolean append(StringBuilder text, int code) {
        String character = characters[code];
        if (character != null) {
            text.append(character);
        }
        return character != null;
    }
}
