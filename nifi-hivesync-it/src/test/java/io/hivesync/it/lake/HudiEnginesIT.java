package io.hivesync.it.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.hivesync.it.support.LongTest;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import io.hivesync.order.BatchChain;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A real Spark and a real Hive read Hudi mirrors through the metastore. */
@LongTest
@Isolated
class HudiEnginesIT extends HudiTrial {
    private static final List<Column> COLUMNS = List.of(
            ID,
            Column.of(2, "name", ColumnType.TEXT),
            new Column(3, "price", ColumnType.DECIMAL, 9, 2, "", null),
            Column.of(4, "made", ColumnType.DATETIME),
            Column.of(5, "seen", ColumnType.TIMESTAMP));
    private static final Placement BY_NAME =
            new Placement(List.of(new Placement.Partition("name_part", 2, Placement.Unit.VALUE)), 0, 0);
    private static final String TIME = "2024-12-31 23:59:59.123456";
    private static final String QUERY =
            "SELECT '%2$s', id, name, price, CAST(made AS STRING), CAST(seen AS STRING), note FROM %1$s.%2$s";

    HudiEnginesIT(HiveServer hive) throws Exception {
        super(hive);
    }

    private static Row row(Object id, String name, @Nullable String... more) {
        return Row.of(Stream.concat(Stream.of(id, name, "1.50", TIME, TIME), Stream.of(more))
                .toArray());
    }

    /** Leaves a table whose files have several shapes, and which has logs if it is merged on read. */
    private void mirror(String table, Placement placement) throws StoreException {
        BatchChain chain = chain(table, new TableDefinition(1, COLUMNS, List.of(0), false, "", placement, 0));
        insert(chain, row(1, "same"), row(2, "same"), row(3, "same"), row(4, "gone"));
        chain.delete(transaction(), row(3, "same"));
        send(chain);
        List<Column> wider = Stream.concat(COLUMNS.stream(), Stream.of(Column.of(6, "note", ColumnType.TEXT)))
                .toList();
        chain.reshape(new TableDefinition(2, wider, List.of(0), false, "", placement, 0));
        chain.delete(transaction(), row(4, "gone", (String) null));
        insert(chain, row(2, "same", "updated"), row(3, "same", "back"), row(5, "订单", "new"));
    }

    private static Stream<String> rowsOf(String table) {
        return Stream.of("1\tsame%snull", "2\tsame%supdated", "3\tsame%sback", "5\t订单%snew")
                .map(row -> table + "\t" + row.formatted("\t1.50\t" + TIME + "\t" + TIME + "\t"));
    }

    @Test
    void sparkReadsBothTypesWithAndWithoutPartitions() throws Exception {

        mirror("cow", Placement.NONE);
        mirror("cow_parts", BY_NAME);
        send(chain("empty", KEYED));
        restart(true, Duration.ZERO);
        mirror("mor", Placement.NONE);
        mirror("mor_parts", BY_NAME);
        assertThat(filesIn(folderOf("mor"), ".*\\.log\\..*")).hasSize(2);
        List<String> tables = List.of("cow", "cow_parts", "mor", "mor_rt", "mor_parts_rt");
        List<String> queries = new ArrayList<>(Lists.transform(tables, table -> QUERY.formatted(database, table)));
        queries.add("SELECT 'read-optimized', sum(id) FROM " + database + ".mor_ro");
        queries.add("SELECT 'one partition', count(*) FROM " + database + ".cow_parts WHERE name_part = 'same'");
        queries.add("SELECT 'empty', count(label) FROM " + database + ".empty");

        assertThat(Engine.SPARK_HUDI.query(hive, queries.toArray(String[]::new)))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                tables.stream().flatMap(HudiEnginesIT::rowsOf),
                                Stream.of("read-optimized\t10", "one partition\t3", "empty\t0"))
                        .toList());
    }

    @Test
    void hiveReadsCopyOnWriteWithTheInputFormatOfAnOlderHudi() throws Exception {
        mirror("cow", Placement.NONE);
        mirror("cow_parts", BY_NAME);
        hive.restartWithJars(Engine.hudiJarsForHive());
        try {
            assertHiveReads(
                    "SET hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat; USE " + database + ";");
        } finally {
            hive.restart(Map.of());
        }
    }

    private void assertHiveReads(String session) throws IOException, SQLException {

        for (String table : List.of("cow", "cow_parts")) {
            assertThat(hive.run(session + "SELECT id, name, price, note FROM " + table))
                    .containsExactlyInAnyOrder(
                            "1\tsame\t1.50\tNULL", "2\tsame\t1.50\tupdated", "3\tsame\t1.50\tback", "5\t订单\t1.50\tnew");
            assertThat(hive.run(session + "SELECT count(*), count(note), sum(id) FROM " + table))
                    .containsExactly("4\t3\t11");
        }
        String times = session + "SELECT made, seen FROM cow WHERE id = 1";
        if (hive.line() == HiveLine.THREE) {
            // The input format divides the microseconds by a thousand.
            assertThat(hive.run(times)).containsExactly("2024-12-31 23:59:59.123\t2024-12-31 23:59:59.123");
        } else {
            // The input format takes any Hive but 3 for Hive 2.
            assertThatThrownBy(() -> hive.run(times)).hasMessageContaining("TimestampWritableV2");
        }
    }
}
