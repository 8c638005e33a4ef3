package io.hivesync.mysql.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowFingerprintTest {
    private static final Column KEY = Column.of(1, "id", ColumnType.INT);
    private static final Column GONE = Column.of(2, "gone", ColumnType.TEXT);

    @Test
    void aRowStaysTheSameThroughWideningAddingDroppingAndMovingAndNoOtherChange() {
        TableDefinition before = TableDefinition.of(List.of(KEY, GONE, Column.of(3, "n", ColumnType.INT)), List.of(0));
        Column wide = new Column(3, "renamed", ColumnType.DECIMAL, 20, 2, "", null);
        Column added = new Column(4, "added", ColumnType.TEXT, 0, 0, "", "x");
        TableDefinition after =
                TableDefinition.of(List.of(added, wide, Column.of(1, "id", ColumnType.BIGINT)), List.of(2));
        Random random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            int id = random.nextInt();
            int n = random.nextInt(2000) - 1000;
            RowFingerprint sampled = RowFingerprint.of(before, Row.of(id, "any", n));
            RowFingerprint same = RowFingerprint.of(after, Row.of("x", n + ".00", (long) id));

            assertThat(same.key()).isEqualTo(sampled.key());
            assertThat(sampled.difference(same)).isEmpty();
            assertThat(sampled.difference(RowFingerprint.of(after, Row.of("x", n + ".01", (long) id))))
                    .contains(wide);
            assertThat(sampled.difference(RowFingerprint.of(after, Row.of(null, n + ".00", (long) id))))
                    .contains(added);
        }
    }
}
