package io.hivesync.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionSpellingTest {
    private static final String DIGEST = "x[0-9a-f]{16}";

    @Test
    void theNamesThatTablesStoreStay() {
        assertThat(PartitionSpelling.values())
                .extracting(Enum::name)
                .contains("FIRST", "PLAIN", "ASCII", "LATIN1", "UNICODE", "UNESCAPED");
    }

    @Test
    void aTableOfTheFirstVersionKeepsItsPartitions() {
        PartitionNaming naming = PartitionSpelling.FIRST.of("p", 1);

        assertThat(naming.valueOf(null)).isEqualTo("none");
        assertThat(naming.valueOf("华东")).matches(DIGEST);
    }

    @Test
    void textIsKeptOnlyWhereTheSiteHoldsIt() {
        assertThat(PartitionSpelling.UNICODE.of("p", 1).valueOf("华东")).isEqualTo("华东");
        assertThat(PartitionSpelling.LATIN1.of("p", 1).valueOf("华东")).matches(DIGEST);
        assertThat(PartitionSpelling.LATIN1.of("p", 1).valueOf("é")).isEqualTo("é");
        assertThat(PartitionSpelling.ASCII.of("p", 1).valueOf("é")).matches(DIGEST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " a", "a ", "__null__", "__HIVE_DEFAULT_PARTITION__", "a'", "a\\", "${a}", "a\n"})
    void textThatWouldBeTakenForAnotherGetsADigest(String text) {
        assertThat(PartitionSpelling.UNICODE.of("p", 1).valueOf(text)).matches(DIGEST);
    }
}
