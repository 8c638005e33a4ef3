package io.hivesync.mysql.capture.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Naming;
import io.hivesync.model.Placement;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.UniqueIndex;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import io.hivesync.order.BatchChain;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class Format1UpgradeTest {
    private static TrackedTable restored(String... keyLabels) {
        TableName name = new TableName("db", "t");
        Sequence created = new Sequence(5, 1, 0);
        SourceType type = new SourceType("enum", false, 0, 0, "utf8mb4", "", List.of(keyLabels));
        SourceColumn key = new SourceColumn(1, "e", type, false, SourceColumn.Filling.GIVEN, "", null, null, false);
        SourceTable shape = new SourceTable(
                1,
                1,
                List.of(key),
                List.of(new UniqueIndex("PRIMARY", List.of(1), true)),
                List.of(0),
                "utf8mb4",
                "",
                null);
        CaptureState.StoredGeneration generation = new CaptureState.StoredGeneration(
                new TableId("db1:3306", name, created),
                null,
                new Selection(List.of(), List.of(), Placement.NONE, 0),
                new BatchChain.State(new Naming(name, created), 7, created, created, null, 0),
                "",
                List.of());
        return TrackedTable.restore(Format1Upgrade.upgraded(
                new CaptureState.Table(name, shape, generation, Set.of(), RuledColumns.NONE, "")));
    }

    @Test
    void aTableGoesOnAndIsComparedWithTheCatalog() {
        TrackedTable table = restored("a", "b");

        assertThat(table.followed()).isNotNull();
        assertThat(table.stored().flags())
                .containsExactlyInAnyOrder(CaptureState.Flag.UNCONFIRMED, CaptureState.Flag.UNSEEN_DATES);
    }

    @Test
    void oneWhoseKeysReadAlikeKeepsItsDefinitionUntilItIsCopied() {
        TrackedTable table = restored("a", "");

        assertThat(table.followed()).isNull();
        assertThat(table.wantsCopy()).isTrue();
        assertThat(table.generation().chain.definition().keyBytes()).isFalse();
    }
}
