package io.hivesync.it.stack;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.class)
class HiveServerIT {
    private static final int ROWS = 20_000;
    private static final int MERGES = 3;
    private static final int RENAMES = 100;

    private final HiveServer hive;

    HiveServerIT(HiveServer hive) {
        this.hive = hive;
    }

    @Test
    void concurrentMergesDoNotDisturbEachOther() throws Exception {
        List<Callable<List<String>>> writers =
                List.of(() -> mergeAndSum("turns_a"), () -> mergeAndSum("turns_b"), () -> mergeAndSum("turns_c"));
        ExecutorService threads = Executors.newFixedThreadPool(writers.size());
        try {
            for (Future<List<String>> result : threads.invokeAll(writers)) {
                assertThat(result.get()).containsExactly(ROWS + "\t" + ROWS * MERGES);
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    @LongTest
    void renamesAndCommitsOfOtherTablesDoNotDeadlock() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink(Sinks.warehouse(hive, WritePath.DIRECT));
        MadeUpTable.apply(sink, table.write(Row.of(0)));
        // The DELETE leaves a row in the metastore's write set, which each rename then locks.
        FutureTask<List<String>> renames = new FutureTask<>(
                () -> table.hive("CREATE TABLE a (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true');"
                        + "INSERT INTO a VALUES (1); DELETE FROM a WHERE id = 1;"
                        + "ALTER TABLE a RENAME TO b; ALTER TABLE b RENAME TO a;".repeat(RENAMES / 2)));
        new Thread(renames).start();

        do {
            MadeUpTable.apply(sink, table.write(Row.of(0)));
        } while (!renames.isDone());

        renames.get();
        assertThat(table.hive("SELECT id FROM t")).containsExactly("0");
    }

    private List<String> mergeAndSum(String table) throws Exception {
        String merge = """
                MERGE INTO %s t USING (SELECT POSEXPLODE(SPLIT(SPACE(%s), ' ')) AS (id, blank)) s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET n = t.n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.id, 1);
                """.formatted(table, ROWS - 1);
        return hive.run("""
                SET hive.stats.autogather=false;
                DROP TABLE IF EXISTS %1$s;
                CREATE TABLE %1$s (id INT, n INT) STORED AS ORC TBLPROPERTIES ('transactional'='true');
                %2$s
                SELECT COUNT(*), SUM(n) FROM %1$s;
                DROP TABLE %1$s;
                """.formatted(table, merge.repeat(MERGES)));
    }
}
