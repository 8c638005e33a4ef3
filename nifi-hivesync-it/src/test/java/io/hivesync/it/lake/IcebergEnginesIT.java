package io.hivesync.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.testing.LakeContract;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.model.HiveName;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.trino.TrinoServer;
import io.hivesync.store.Destination;
import io.hivesync.testing.Appliers;
import io.hivesync.util.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real Spark, Flink and Trino read mirrors of both formats, which have deletes beside their data files. */
@ExtendWith(LocalStack.class)
@LongTest
class IcebergEnginesIT {
    private static final List<String> HISTORY = List.of(
            """
            CREATE TABLE t (id INT PRIMARY KEY, name TEXT, price DECIMAL(9,2), made DATE, old INT);
            INSERT INTO t VALUES (1, 'one', 1.5, '2024-12-31', 1), (2, 'two', 2, NULL, 2), (3, 'three', 3, '1582-10-04', 3), (4, 'four', 4, NULL, 4)""",
            "ALTER TABLE t ADD tier CHAR(1) DEFAULT 'a' AFTER id",
            "ALTER TABLE t MODIFY id BIGINT, DROP old, RENAME COLUMN name TO label, ADD note TEXT",
            "UPDATE t SET label = '订单', tier = 'b', note = 'n' WHERE id = 2; DELETE FROM t WHERE id = 4",
            "INSERT INTO t (id) VALUES (5)");
    private static final String QUERY =
            "SELECT id, tier, COALESCE(label, '-'), COALESCE(price, 0.00), COALESCE(made, DATE '2000-01-01'), COALESCE(note, '-') FROM %s.t";

    @Test
    void eachGivesTheRowsOfTheSource(MySqlServer source, HiveServer hive) throws Exception {
        List<String> queries = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int format : List.of(2, 3)) {
            String query = QUERY.formatted(mirror(source, hive, format));
            queries.add(query);
            Sources.select(source, query)
                    .forEach(row -> expected.add(Joiner.on('\t').join(row)));
        }
        assertThat(expected).hasSize(8);

        assertThat(Engine.SPARK.query(hive, queries.toArray(String[]::new)))
                .containsExactlyInAnyOrderElementsOf(expected);
        List<String> inFlink = new ArrayList<>(List.of(
                "SET 'execution.runtime-mode' = 'batch'",
                "CREATE CATALOG lake WITH ('type' = 'iceberg', 'catalog-type' = 'hive', 'uri' = '" + hive.metastoreUri()
                        + "')",
                "USE CATALOG lake"));
        inFlink.addAll(queries);
        assertThat(Engine.FLINK.query(hive, inFlink.toArray(String[]::new)))
                .containsExactlyInAnyOrderElementsOf(expected);
        TrinoServer trino = new TrinoServer(new Home(LocalStack.folder("engines")), Lifetime.THIS_JVM, hive);
        try {
            assertThat(trino.run(TableFormat.ICEBERG, String.join(";", queries)))
                    .containsExactlyInAnyOrderElementsOf(expected);
        } finally {
            trino.kill();
        }
    }

    /** Returns the database. */
    private static String mirror(MySqlServer source, HiveServer hive, int format) throws Exception {
        try (Probe probe = new Probe(source, 1 << 20);
                Lake lake =
                        Lake.inMetastore(HadoopSite.open("", "", Identity.LOCAL), hive.metastoreUri(), "", Map.of());
                Destination tables =
                        LakeContract.newWriter(lake, "flow", "ledger_" + probe.database, format, Clock.SYSTEM)) {
            BatchApplier sink = Appliers.of(tables, Appliers.FORBIDDEN);
            probe.catchUp();
            for (String script : HISTORY) {
                int applied = probe.batches.size();
                probe.run(script);
                probe.catchUp();
                assertThat(sink.apply(List.copyOf(probe.batches.subList(applied, probe.batches.size())), Instant.now()))
                        .isEmpty();
            }
            assertThat(lake.find(new HiveName(probe.database, "t"))
                            .orElseThrow()
                            .seen()
                            .currentSnapshot()
                            .summary())
                    .containsEntry("total-position-deletes", "2");
            return probe.database;
        }
    }
}
