package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.model.TableName;
import io.hivesync.mysql.DdlWatch;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No read of capture's keeps the user's DDL waiting. */
@Tag("source")
@ExtendWith(LocalStack.class)
class LocksIT {
    // The DDL fails after this, and each read below would last far longer.
    private static final String IMPATIENT = "SET lock_wait_timeout = 30; ";

    private final MySqlServer source;

    LocksIT(MySqlServer source) {
        this.source = source;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE bag ADD x INT", "LOCK TABLES bag WRITE; TRUNCATE bag; UNLOCK TABLES"})
    void aThrottledSnapshotGivesWayWhileNobodyTakesDeliveries(String ddl) throws Exception {
        try (Probe probe = new Probe(source, 1 << 20)) {
            probe.run("CREATE TABLE bag (n INT); INSERT INTO bag SELECT n FROM " + Numbers.below(1_000));
            probe.copies = new CopySettings(1, OptionalLong.of(2), Optional.empty(), 1L << 30);
            probe.takeUntil(() -> probe.hasCopied("bag"));

            probe.run(IMPATIENT + ddl);

            probe.close();
            probe.copies = new CopySettings(1, OptionalLong.empty(), Optional.empty(), 1L << 30);
            probe.catchUp();
            assertThat(ModelMirror.of(probe.batches, new Random(1)))
                    .isEqualTo(SelectedTables.of(source, probe.database));
            assertThat(probe.troubles).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM"})
    void aQueryThatSendsNothingGivesWay(String engine) throws Exception {
        TableName table = new TableName(Sources.freshDatabase(source, "locks"), "it's \\ long");
        String name = Sql.quote(table);
        Sources.run(
                source,
                "",
                "CREATE TABLE " + name + " (n INT) ENGINE = " + engine + "; INSERT INTO " + name + " VALUES (600)");
        try (var server = SourceServer.connect(Sources.flowAccount(source))) {
            FutureTask<Void> read = new FutureTask<>(() -> {
                DdlWatch watch = DdlWatch.start(server, table);
                try (watch) {
                    Sql.execute(server.connection(), "SELECT SLEEP(n) FROM " + name);
                } catch (SQLException e) {
                    throw watch.explain(e);
                }
                return null;
            });
            new Thread(read).start();
            Poll.until("the query", Mirror.PATIENCE, this::isSleeping);

            Sources.run(source, "", IMPATIENT + "DROP TABLE " + name);

            assertThatThrownBy(read::get).hasMessageContaining("gave way");
        }
    }

    private boolean isSleeping() throws IOException, SQLException {
        return !Sources.select(source, "SELECT 1 FROM information_schema.PROCESSLIST WHERE STATE = 'User sleep'")
                .isEmpty();
    }
}
