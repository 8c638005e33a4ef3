package io.hivesync.hive.acid;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveTimes;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FittedRowVectorsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BOOLEAN | true | boolean | 1",
                "INT | -7 | bigint | -7",
                "INT | -7 | decimal(12,2) | -7",
                "DECIMAL | -12345678901234567890.25 | decimal(30,2) | -12345678901234567890.25",
                "DECIMAL | 1.50 | string | \"1.50\"",
                "DATE | 1970-01-03 | date | 2",
                "DATE | 0000-00-00 | date | null",
                "DATE | 0000-00-00 | string | \"0000-00-00\"",
                "TIMESTAMP | 2024-12-31 23:59:59.5 | string | \"2025-01-01 07:59:59.5\""
            })
    void aSourceValueReachesItsVectorOrIsRescued(ColumnType source, String text, String type, String expected) {
        FittedRow row = new FittedRow(
                List.of(new TableColumn("c", HiveType.of(type), false)), ZoneOffset.ofHours(8), HiveTimes::fits);
        row.setFromSource(0, source, source.parse(text));
        VectorizedRowBatch batch =
                TypeDescription.fromString("struct<c:" + type + ">").createRowBatch();

        Cells.set(batch.cols, 0, row.values());

        StringBuilder stored = new StringBuilder();
        batch.cols[0].stringifyValue(stored, 0);
        assertThat(stored).hasToString(expected);
        assertThat(row.rescuedText()).isEqualTo(expected.equals("null") ? "c:" + text : null);
    }
}
