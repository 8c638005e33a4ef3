package io.hivesync.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveTimesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0000-00-00",
                "0000-01-01",
                "2023-02-29",
                "2024-00-10",
                "1582-10-05",
                "1582-10-14 23:59:59",
                "1969-12-31 23:59:59.25"
            })
    void rescuesWhatHiveWouldChange(String text) {
        assertThat(HiveTimes.fits(text)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0001-01-01",
                "2024-02-29",
                "1582-10-04 23:59:59",
                "1582-10-15",
                "1969-12-31 23:59:59.000",
                "9999-12-31 23:59:59.999999"
            })
    void keepsTheRest(String text) {
        assertThat(HiveTimes.fits(text)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "2024-03-31 01:00:00.120,2024-03-31 03:00:00.120",
        "2024-01-31 23:30:00,2024-02-01 00:30:00",
        "0000-00-00 00:00:00,0000-00-00 00:00:00"
    })
    void movesTimestampsToTheZone(String utc, String berlin) {
        assertThat(HiveTimes.inZone(utc, ZoneId.of("Europe/Berlin"))).isEqualTo(berlin);
    }
}
