package io.hivesync.hiveql.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hive.types.Value;
import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.store.StoreException;
import java.util.Map;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParameterAttributesTest {
    private static Value read(String type, String value) throws StoreException {
        return ParameterAttributes.read(Map.of("hiveql.args.1.type", type, "hiveql.args.1.value", value), 1)
                .value();
    }

    private static Parameter column(String json) throws StoreException {
        return ParameterAttributes.read(Map.of("hiveql.args.1.column", json), 1);
    }

    @ParameterizedTest
    @CsvSource({
        "16, ' TRUE ', true",
        "' integer ', +007, 7",
        "3, 1.5E3, 1500",
        "7, 0.1, 0.1",
        "91, 1709164800000, 2024-02-29",
        "91, 2024-02-29T00:00:00Z, 2024-02-29",
        "92, 86399500, 23:59:59.5",
        "93, 0, 1970-01-01 00:00:00",
        "93, 2024-03-10T02:30, 2024-03-10 02:30:00",
        "2014, 2024-01-01 05:30:00.25 +0530, 2024-01-01 00:00:00.25",
        "93, 0000-00-00 00:00:00, 0000-00-00 00:00:00"
    })
    void readsEachSpellingAlikeInAnyZoneOfTheJvm(String type, String value, String expected) throws StoreException {
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
        try {
            assertThat(read(type, value).text()).isEqualTo(expected);
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "4, 1.5, not a whole number",
        "4, '', leave the value out",
        "3, 1e999999999, out of range",
        "7, 1e39, out of range",
        "8, 1d, not a number",
        "16, yes, not true",
        "-2, a*b, not base64",
        "91, 20240229, could be yyyyMMdd",
        "91, 2024-02-29 10:00, time of day",
        "93, 999999999999999999, outside the years",
        "2003, x, Bind its parts",
        "text, x, not a JDBC type"
    })
    void refusesWhatIsNotOfItsType(String type, String value, String cause) {
        assertThatThrownBy(() -> read(type, value)).hasMessageContainingAll("hiveql.args.1.", cause);
    }

    @Test
    void bytesMayBeHex() throws StoreException {
        Map<String, String> attributes =
                Map.of("hiveql.args.1.type", "-3", "hiveql.args.1.value", "00ff", "hiveql.args.1.format", "HEX");

        assertThat(ParameterAttributes.read(attributes, 1).value().expression()).isEqualTo("unhex('00ff')");
    }

    @Test
    void aMissingParameterIsNamed() {
        assertThatThrownBy(() -> ParameterAttributes.read(Map.of(), 2)).hasMessageContaining("hiveql.args.2.type");
    }

    @Test
    void aColumnKeepsEveryDigitAndItsLastValue() throws StoreException {
        assertThat(column("[{\"column_type\":-5,\"last_value\":null,\"value\":9007199254740993}]"))
                .isEqualTo(new Parameter(1, new Value(Value.Kind.NUMBER, "9007199254740993"), Value.NULL));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "secret",
                "{\"column_type\":12}",
                "{\"column_type\":12,\"value\":[\"secret\"]}",
                "[{\"column_type\":4,\"value\":1},{\"column_type\":4,\"value\":2}]"
            })
    void anythingButOneColumnIsRefused(String json) {
        assertThatThrownBy(() -> column(json))
                .hasMessageContaining("exactly one column")
                .hasMessageNotContaining("secret");
    }
}
