package io.hivesync.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnNameComparisonTest {
    @ParameterizedTest
    @CsvSource({
        "Total, total, true, true",
        "İl, il, true, true",
        "ΟΔΟΣ, οδοσ, true, true",
        "ılık, ilik, false, false",
        "café, cafe, false, false",
        "café, cafe\u0301, false, true",
        "İl, i\u0307l, false, true",
        "ΟΔΟΣ, οδος, false, true"
    })
    void aRuleMatchesWhatTheServerDoesAndAlsoOtherSpellingsOfIt(
            String one, String other, boolean onServer, boolean inRule) {
        assertThat(Names.COLUMN_ORDER.compare(one, other) == 0).isEqualTo(onServer);
        assertThat(Names.areOfOneColumn(one, other)).isEqualTo(inRule);
    }
}
