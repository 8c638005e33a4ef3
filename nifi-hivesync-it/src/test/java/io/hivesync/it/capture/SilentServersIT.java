package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.pool.HiveConnector;
import io.hivesync.hive.pool.HiveLogin;
import io.hivesync.hive.pool.HiveUrl;
import io.hivesync.hive.pool.SiteFiles;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.Relay;
import io.hivesync.it.support.Sources;
import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeylessSnapshot;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.util.Clock;
import io.hivesync.util.Daemons;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A connection that hangs ends by itself, and what is done next does not wait for it again. */
@ExtendWith(LocalStack.class)
class SilentServersIT {
    @ParameterizedTest
    @ValueSource(strings = {"MyISAM", "InnoDB"})
    @LongTest
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aSilentCopyLosesItsLockAndTakesNoPosition(String engine, MySqlServer source) throws Exception {
        TableName bag = new TableName(Sources.freshDatabase(source, "silent"), "bag");
        Sources.run(source, bag.database(), "CREATE TABLE bag (n INT) ENGINE = " + engine);
        try (SourceServer server = SourceServer.connect(Sources.flowAccount(source));
                CopySource copies = new CopySource(
                        server, new CopySettings(2, OptionalLong.empty(), Optional.empty(), 1L << 30), Clock.SYSTEM)) {
            SourceCatalog.Description table = new SourceCatalog(server).describe(bag);
            assumeTrue(KeylessSnapshot.needsLock(server, table), "MariaDB copies an InnoDB table without a lock.");
            try (KeylessSnapshot snapshot =
                    copies.snapshot(table, new RowCodec(table.table(), List.of(), new Charsets(server.connection())))) {
                ReentrantLock pinning = new ReentrantLock();
                FutureTask<Void> copy = new FutureTask<>(() -> {
                    snapshot.take(pinning);
                    return null;
                });
                pinning.lock();
                try {
                    Daemons.start("copy", copy);
                    Poll.until("the table's lock", Mirror.PATIENCE, pinning::hasQueuedThreads);
                    Sources.run(source, bag.database(), "INSERT INTO bag VALUES (1)");
                } finally {
                    pinning.unlock();
                }

                assertThatThrownBy(copy::get).hasCauseInstanceOf(TableUnavailable.class);
                assertThat(snapshot.position()).isNull();
            }
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void captureNoticesThatItsQueriesAloneGetNoAnswer(MySqlServer source) throws Exception {
        try (MockCapture capture = new MockCapture(source);
                Relay relay = new Relay(source.port())) {
            capture.runner.setProperty("MySQL Nodes", "127.0.0.1:" + relay.port());
            capture.runner.setProperty("Max Wait Time", "2 sec");
            capture.run("CREATE TABLE t (id INT PRIMARY KEY)");
            capture.catchUp();
            relay.abandonOldest();
            capture.runUntil(relay::isHolding);
            capture.runner.clearTransferState();
            capture.run("INSERT INTO t VALUES (1)");
            capture.catchUp();
            assertThat(capture.flowFiles())
                    .anyMatch(batch -> batch.getAttribute("record.count").equals("1"));
            assertThat(capture.runner.getLogger().getWarnMessages())
                    .anyMatch(warning -> warning.getMsg().contains("goes on"));
        }
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aStatementTooLargeForTheSocketsBuffersEndsItsConnection(HiveServer hive) throws Exception {
        // The first session of a Hive that has just started can take longer to open than the timeout below.
        hive.run("SELECT 1");
        try (Relay relay = new Relay(hive.port())) {
            HiveUrl url = HiveUrl.parse("jdbc:hive2://127.0.0.1:" + relay.port() + "/default;socketTimeout=4000");
            Connection connection = new HiveConnector(
                            SiteFiles.read("").complete(url), new HiveLogin(HiveServer.USER, "", Identity.LOCAL, null))
                    .connect();
            relay.hang();
            HiveSession session = new HiveSession(() -> connection, Duration.ZERO);
            try (Statement before = connection.createStatement()) {
                assertThatThrownBy(() -> session.execute("SELECT '" + "x".repeat(32 << 20) + "'"))
                        .hasMessageContaining("silent for 4 s");
                relay.resume();
                assertThatThrownBy(() -> before.execute("SET x=1")).rootCause().hasMessageContaining("silent for 4 s");
            }
        }
    }
}
