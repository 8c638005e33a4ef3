package io.hivesync.hive.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveTypeTest {
    @ParameterizedTest
    @CsvSource({
        "tinyint, NUMBER, -128, -128",
        "int, TEXT, 012.0, 12",
        "int, BOOLEAN, true, 1",
        "'decimal(2,2)', NUMBER, 0.00, 0",
        "'decimal(4,2)', DOUBLE, 1.0E1, 10",
        "float, NUMBER, 0.1, 0.1",
        "double, FLOAT, NaN, NaN",
        "varchar(2), TEXT, 😀😀, 😀😀",
        "string, DATE, 0000-00-00, 0000-00-00",
        "timestamp, DATE, 2024-01-01, 2024-01-01 00:00:00",
        "timestamp, TEXT, 2024-01-01 00:00:10.000, 2024-01-01 00:00:10"
    })
    void keepsWhatFitsInOneSpelling(String type, Value.Kind kind, String text, String expected) {
        assertThat(HiveType.of(type).fit(new Value(kind, text)).text()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "tinyint, NUMBER, 128, out of range",
        "bigint, NUMBER, 9223372036854775808, out of range",
        "int, NUMBER, 1.5, decimal places",
        "'decimal(4,2)', NUMBER, 100, out of range",
        "double, NUMBER, 9007199254740993, more digits",
        "float, DOUBLE, 3.141592653589793, more digits",
        "float, DOUBLE, 1.0E-60, out of range",
        "boolean, NUMBER, 2, not true",
        "char(2), TEXT, abc, too long",
        "string, BINARY, AA==, is bytes",
        "date, DATE, 0000-00-00, does not exist",
        "date, DATE, 1582-10-10, would change",
        "date, TIMESTAMP, 2024-01-01 00:00:01, time of day",
        "timestamp, TEXT, 2024-01-01 24:00:00, does not exist"
    })
    void refusesWhatHiveWouldChange(String type, Value.Kind kind, String text, String cause) {
        assertThatThrownBy(() -> HiveType.of(type).fit(new Value(kind, text))).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({
        "LazySimpleSerDe, field.delim, '', a b, field delimiter",
        "LazySimpleSerDe, field.delim, 9, 'a\tb', field delimiter",
        "LazySimpleSerDe, escape.delim, \\, 'a\nb', line end",
        "LazySimpleSerDe, serialization.null.format, '', '', spell NULL",
        "LazySimpleSerDe, serialization.encoding, ISO-8859-1, 中, encoding",
        "MultiDelimitSerDe, field.delim, ::, a::b, field delimiter",
        "OpenCSVSerde, quoteChar, x, a\\b, escape character"
    })
    void textFilesRefuseWhatTheirSettingsWouldSpoil(
            String serde, String setting, String value, String text, String cause) {
        FileFormat files = new FileFormat("hive." + serde, "TextInputFormat", Map.of(setting, value));

        assertThat(files.danger(new Value(Value.Kind.TEXT, text)).orElseThrow()).contains(cause);
        assertThat(files.danger(new Value(Value.Kind.TEXT, "a:9"))).isEmpty();
    }
}
