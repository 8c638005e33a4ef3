package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.StartPoint;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Positions by GTID on the real source: with gaps, and with tags. */
@Tag("source")
@Tag("mysql")
@ExtendWith(LocalStack.class)
class GtidsIT {
    private final MySqlServer source;
    private final Probe probe;
    private final String other = UUID.randomUUID().toString();
    private int rows;

    GtidsIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, 256 << 10);
        probe.catchUp();
        probe.run("CREATE TABLE t (id INT PRIMARY KEY)");
        probe.catchUp();
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private void assumeTags() throws Exception {
        assumeTrue(List.of("mysql-8.4", "mysql-9").contains(source.source().toString()), "tags came with MySQL 8.3");
    }

    private void insertAs(String... gtids) throws Exception {
        for (String gtid : gtids) {
            probe.run("SET gtid_next = '" + gtid + "'; INSERT INTO t VALUES (" + rows++ + ");");
        }
    }

    private void assertEachRowCameOnce() throws Exception {
        probe.catchUp();
        String executed = Sources.select(source, "SELECT CONVERT(@@global.gtid_executed USING utf8mb4)")
                .get(0)
                .get(0);

        assertThat(probe.rows("t"))
                .isEqualTo(Sources.select(source, "SELECT id FROM " + probe.database + ".t ORDER BY id"));
        assertThat(probe.state().get("binlog.gtids")).isEqualTo(executed.replace("\n", ""));
    }

    @Test
    void aGapIsFilledAfterARestart() throws Exception {
        assumeTrue(!Sources.isMariaDb(source), "MariaDB has no sets");
        insertAs(other + ":5", other + ":1", other + ":9");
        assertEachRowCameOnce();
        assertThat(probe.state().get("binlog.gtids")).contains(other + ":1:5:9");

        probe.restartFrom(probe.state());
        insertAs(other + ":4", other + ":10", other + ":2");
        assertEachRowCameOnce();
    }

    @Test
    void taggedTransactionsAreResumedFrom() throws Exception {
        assumeTags();
        insertAs(other + ":Nightly:3", "AUTOMATIC:" + "t".repeat(32), other + ":3", other + ":_a:9223372036854775806");
        insertAs(other + ":_a:70000", other + ":_a:200", "AUTOMATIC");
        assertEachRowCameOnce();

        probe.restartFrom(probe.state());
        insertAs(other + ":nightly:1");
        probe.run("FLUSH BINARY LOGS; SET binlog_transaction_compression = ON; SET gtid_next = '" + other
                + ":nightly:2'; INSERT INTO t VALUES (-1); SET gtid_next = AUTOMATIC; DELETE FROM t WHERE id < 0;");
        probe.catchUp();

        assertThat(probe.rows("t"))
                .extracting(row -> row.get(0))
                .containsExactly("0", "1", "2", "3", "4", "5", "6", "7", "-1", "-1");
        assertThat(probe.state().get("binlog.gtids"))
                .contains(other + ":3:_a:200:70000:9223372036854775806:nightly:1-3");
    }

    @Test
    void theTopOfAFileTellsTheTagsBeforeIt() throws Exception {
        assumeTags();
        insertAs(other + ":a:1", other + ":a:7", other + ":2");
        probe.run("FLUSH BINARY LOGS");
        insertAs(other + ":b:1");
        Position end = CaptureView.endOf(source);

        assertThat(end.gtids()).contains(other + ":2:a:1:7:b:1");
        assertThat(resolve(new StartPoint.At(end.file()))).isEqualTo(end);
    }

    @Test
    void anInitialSetWithTagsHasOnlyItsNewestTransactionReadAgain() throws Exception {
        assumeTags();
        insertAs(other + ":a:1", other + ":b:1", other + ":a:2");
        String beforeNewest = CaptureView.endOf(source).gtids();
        insertAs(other + ":b:2");
        String given = CaptureView.endOf(source).gtids();
        insertAs(other + ":a:3");

        assertThat(resolve(new StartPoint.After(given.replace(":b:", ":B:"))).gtids())
                .isEqualTo(beforeNewest);
    }

    @Test
    void thePositionAfterATransactionIsKnownBeforeItIsFinished() throws Exception {
        Position before = CaptureView.endOf(source);
        probe.run("INSERT INTO t VALUES (1)");
        Position after = CaptureView.endOf(source);

        try (var server = SourceServer.connect(Sources.flowAccount(source));
                TransactionReader reader = new TransactionReader(server, before, table -> true)) {
            while (reader.read().isEmpty()) {
                assertThat(reader.positionAfter()).isEqualTo(reader.position());
            }
            assertThat(reader.positionAfter()).isEqualTo(after);
            assertThat(reader.position().gtids()).isEqualTo(before.gtids());
            reader.finish();
            assertThat(List.of(reader.position(), reader.positionAfter())).containsOnly(after);
        }
    }

    private Position resolve(StartPoint start) throws Exception {
        try (var server = SourceServer.connect(Sources.flowAccount(source))) {
            return start.on(server);
        }
    }
}
