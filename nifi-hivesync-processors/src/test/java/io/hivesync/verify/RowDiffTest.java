package io.hivesync.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MirrorRows;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowDiffTest {
    private static final List<Column> COLUMNS =
            List.of(Column.of(1, "id", ColumnType.INT), Column.of(2, "n", ColumnType.INT));

    private final RowDiff diff = new RowDiff();

    @Test
    void rowsWithAKeyArePaired() {
        diff.onSource("1:", "1,5");
        diff.onSource("2:", "2,5");
        diff.onSource("3:", "3,5");
        diff.inMirror(new MirrorRows.Found("1:", "1,5", 1, true));
        diff.inMirror(new MirrorRows.Found("2:", "2,6", 1, true));
        diff.inMirror(new MirrorRows.Found("4:", "4,5", 1, false));

        assertThat(diff.differences(TableDefinition.of(COLUMNS, List.of(0))))
                .containsExactly(
                        new Difference("2:", true, Difference.Kind.CHANGED, 1, List.of("n")),
                        new Difference("3:", true, Difference.Kind.MISSING, 1, List.of()),
                        new Difference("4:", false, Difference.Kind.EXTRA, 1, List.of()));
    }

    @Test
    void rowsWithoutAKeyAreCounted() {
        diff.onSource("1,5", "1,5");
        diff.inMirror(new MirrorRows.Found("1,5", "1,5", 3, true));

        assertThat(diff.differences(TableDefinition.of(COLUMNS, List.of())))
                .containsExactly(new Difference("1,5", false, Difference.Kind.EXTRA, 2, List.of()));
    }
}
