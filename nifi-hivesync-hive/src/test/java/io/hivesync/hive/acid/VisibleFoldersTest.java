package io.hivesync.hive.acid;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.hive.common.ValidReadTxnList;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VisibleFoldersTest {
    /** Of the writes up to 9, 4 is aborted and 8 is open. Transaction 50 is open, and those above 100 are yet to come. */
    private static final AcidSnapshot SNAPSHOT = new AcidSnapshot(
            new ValidReadTxnList(new long[] {50}, new BitSet(), 100, 50),
            new ValidReaderWriteIdList("db.t", new long[] {4, 8}, BitSet.valueOf(new long[] {1}), 9, 8));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delta_3_3_0 delta_4_4_0 delta_8_8_0 delta_9_9_0 delta_10_10_0 | delta_3_3_0 delta_9_9_0
            delta_1_1_0 delta_1_1_1 delete_delta_1_1_2                   | delta_1_1_0 delta_1_1_1 delete_delta_1_1_2
            delta_1_1_0 delta_2_2_0 delta_1_2_v7 delta_1_2_v9 delta_3_3_0 | delta_1_2_v9 delta_3_3_0
            delta_2_2_0 delta_2_2_1 delta_2_2_v7                         | delta_2_2_v7
            delta_1_1_0 delta_2_2_0 delta_1_2_v50 base_2_v101             | delta_1_1_0 delta_2_2_0
            delta_1_2 delta_1_1_0 delete_delta_2_2_0                     | delta_1_2 delete_delta_2_2_0
            base_1 base_2_v7 delta_2_2_0 delete_delta_2_2_0 delta_3_3_0   | base_2_v7 delta_3_3_0
            base_4_v7 delta_3_3_0                                        | base_4_v7
            base_4 delta_3_3_0                                           | delta_3_3_0
            base_9_v7 delta_3_3_0                                        | delta_3_3_0
            base_9 delta_3_3_0                                           | base_9
            base_-9223372036854775808 delta_1_1_0                        | base_-9223372036854775808 delta_1_1_0
            """)
    void countsEachCommittedWriteOnce(String present, String expected) throws IOException {
        assertThat(choose(present, base -> false)).isEqualTo(expected);
    }

    @Test
    void aCompactedBaseOfHiveThreeMayEndWithAnAbortedWriteButPassNoOpenOne() throws IOException {
        assertThat(choose("base_4 base_9 delta_3_3_0 delta_9_9_0", base -> true))
                .isEqualTo("base_4 delta_9_9_0");
    }

    private static String choose(String present, VisibleFolders.Origins origins) throws IOException {
        List<AcidFolder> folders = new ArrayList<>(Stream.of(present.split(" "))
                .map(name -> AcidFolder.parse(name).orElseThrow())
                .toList());
        Collections.shuffle(folders, new Random(1));
        VisibleFolders listing = VisibleFolders.of(folders, SNAPSHOT, origins);
        return Stream.concat(listing.rows().stream(), listing.deletes().stream())
                .map(AcidFolder::name)
                .collect(joining(" "));
    }
}
