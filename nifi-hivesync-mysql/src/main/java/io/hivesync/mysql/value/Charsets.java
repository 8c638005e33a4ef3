package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.mysql.Sql;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** Supplies the decoders of a server's character sets. */
public final class Charsets {
    private final Connection connection;
    private final Map<String, TextDecoder> decoders = new HashMap<>();
    private final Map<Integer, String> byCollation = new HashMap<>();

    public Charsets(Connection connection) {
        this.connection = connection;
    }

    public TextDecoder decoder(String charset) throws SQLException {
        TextDecoder decoder = decoders.get(charset);
        if (decoder == null) {
            decoder = switch (charset) {
                case "utf8", "utf8mb3", "utf8mb4", "binary" -> of(UTF_8);
                case "ucs2", "utf16" -> of(StandardCharsets.UTF_16BE);
                case "utf16le" -> of(StandardCharsets.UTF_16LE);
                case "utf32" -> Charsets::utf32;
                default -> ServerCharset.load(connection, charset);
            };
            decoders.put(charset, decoder);
        }
        return decoder;
    }

    /** Returns the name of a collation's character set. */
    public String ofCollation(int id) throws SQLException {
        if (byCollation.isEmpty()) {
            String sql = "SELECT ID, CHARACTER_SET_NAME FROM information_schema.COLLATIONS WHERE ID IS NOT NULL";
            byCollation.putAll(Sql.map(connection, sql, row -> row.getInt(1), row -> row.getString(2)));
        }
        // The collations that MariaDB lists without an id are all for Unicode.
        return byCollation.getOrDefault(id, "utf8mb4");
    }

    private static TextDecoder of(Charset charset) {
        return (bytes, offset, length) -> new String(bytes, offset, length, charset);
    }

    // Java's UTF-32 decoders take a leading U+FEFF for a byte order mark and drop it.
    private static String utf32(byte[] bytes, int offset, int length) {
        int[] codePoints = new int[length / Integer.BYTES];
        ByteBuffer.wrap(bytes, offset, length).asIntBuffer().get(codePoints);
        return new String(codePoints, 0, codePoints.length);
    }
}
