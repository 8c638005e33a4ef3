package io.hivesync.mysql.capture.cascade;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.capture.FakeHost;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.schema.FixedAnswers;
import io.hivesync.mysql.schema.SourceTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForeignKeyCacheTest {
    private static final TableName PARENT = new TableName("shop", "sizes");
    private static final TableName CHILD = new TableName("shop", "shirts");

    private static SourceTable withLabels(String labels) {
        return FixedAnswers.create("CREATE TABLE t (size ENUM(" + labels + ") PRIMARY KEY)");
    }

    @Test
    void aKeysTwoEndsAreComparedAgainWhenEitherChangesItsShape() {
        TrackedTables tables = new TrackedTables(
                "db:3306", List.of(), List.of(PARENT, CHILD), null, FakeHost.settings(TableRules.NONE), new FakeHost());
        ForeignKeyCache cache = new ForeignKeyCache(null, tables, true);
        ForeignKey key = new ForeignKey(
                PARENT, List.of("size"), CHILD, List.of("size"), ForeignKey.Action.CASCADE, ForeignKey.Action.NONE);
        tables.find(PARENT).reshape(withLabels("'s', 'm'"));
        tables.find(CHILD).reshape(withLabels("'s', 'm'"));
        assertThat(cache.joinsAlike(key)).isTrue();

        tables.find(PARENT).reshape(withLabels("'m', 's'"));
        assertThat(cache.joinsAlike(key)).isFalse();

        tables.find(CHILD).reshape(withLabels("'m', 's'"));
        assertThat(cache.joinsAlike(key)).isTrue();
    }
}
