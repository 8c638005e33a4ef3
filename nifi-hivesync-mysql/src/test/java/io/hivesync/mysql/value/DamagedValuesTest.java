package io.hivesync.mysql.value;

import static io.hivesync.mysql.Mutations.assertSurvives;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedValuesTest {
    private static final byte[] DOCUMENT =
            BinaryJson.of("{\"a\": [1, 2.5, [[\"text\"], {}]], \"b c\": {\"d\": \"e\"}}");

    private static SourceColumn column(String type, int size, int scale) {
        return new SourceColumn(
                1,
                "c",
                new SourceType(type, false, size, scale, "", "", List.of("a", "b")),
                true,
                SourceColumn.Filling.GIVEN,
                "",
                null,
                null,
                false);
    }

    @ParameterizedTest
    @CsvSource({
        "tinyint, TINY, 0, 0, 01",
        "mediumint, INT24, 0, 0, 010203",
        "bigint, LONGLONG, 0, 0, 0102030405060708",
        "bit, BIT, 9, 0, 0102",
        "year, YEAR, 0, 0, 70",
        "decimal, DECIMAL, 12, 2, 810000000102",
        "float, FLOAT, 4, 0, 0000803f",
        "double, DOUBLE, 8, 0, 000000000000f03f",
        "date, DATE, 0, 0, 21d00f",
        "datetime, DATETIME, 0, 6, 99b2420000000001",
        "datetime, OLD_DATETIME, 0, 0, 0102030405060000",
        "timestamp, TIMESTAMP, 0, 3, 650000000010",
        "timestamp, OLD_TIMESTAMP, 0, 0, 00000065",
        "time, TIME, 0, 2, 80100001",
        "time, OLD_TIME, 0, 0, 102700",
        "enum, ENUM, 1, 0, 02",
        "set, SET, 1, 0, 03",
        "uuid, STRING, 16, 0, 020102",
        "inet4, STRING, 4, 0, 020102",
        "inet6, STRING, 16, 0, 020102",
        "binary, STRING, 4, 0, 020102",
        "longblob, BLOB, 4, 0, 020000000102",
        "longblob, COMPRESSED_BLOB, 4, 0, 0700000089014b04000000",
        "varchar, VARCHAR, 300, 0, 02006162",
        "varchar, COMPRESSED_VARCHAR, 300, 0, 0300006162",
        "json, JSON, 4, 0, 070000000ff60404028101",
        "json, JSON, 4, 0, 0b0000000f0c080000000000429219",
        "json, JSON, 4, 0, 0e00000003010000000d0000000701000000"
    })
    void columnValues(String type, FieldType layout, int size, int scale, String value) throws Exception {
        SourceColumn column = column(type, size, scale);
        ValueCodec codec = type.equals("varchar")
                ? new TextCodec(column.type(), (bytes, offset, length) -> new String(bytes, offset, length, UTF_8))
                : ValueCodec.of(column, null);
        Field field = new Field(layout, size, scale);
        assertThat(codec.matches(field)).isTrue();

        assertSurvives(HexFormat.of().parseHex(value), bytes -> {
            ByteBuffer row = Bytes.wrap(bytes, 0, bytes.length);
            codec.fromBinlog(row, field.nextLength(row), field);
        });
    }

    @Test
    void jsonDocumentsAndDiffs() {
        byte[] diffs = BinaryJson.join(
                BinaryJson.replace("$.a[last][0]", "[1]"),
                BinaryJson.insert("$.\"b c\".f", "{\"g\": 1}"),
                BinaryJson.remove("$.a[0]"));

        assertSurvives(DOCUMENT, bytes -> new JsonText(bytes).print());
        assertSurvives(DOCUMENT, bytes -> JsonDiff.apply(bytes, ByteBuffer.wrap(diffs)));
        assertSurvives(diffs, bytes -> JsonDiff.apply(DOCUMENT, ByteBuffer.wrap(bytes)));
    }

    /** Both cells of each array point at the next array, which doubles the text sixty times. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void jsonWhoseOffsetsOverlapIsRefused() {
        ByteBuffer document =
                ByteBuffer.allocate(605).order(ByteOrder.LITTLE_ENDIAN).put((byte) 2);
        for (int level = 0; level < 60; level++) {
            document.put(HexFormat.of().parseHex("0200" + "0a00" + "020a00" + "020a00"));
        }

        assertThatIllegalArgumentException().isThrownBy(() -> new JsonText(document.array()).print());
        assertThatIllegalArgumentException().isThrownBy(() -> JsonDiff.apply(document.array(), ByteBuffer.allocate(0)));
    }
}
