package io.hivesync.it.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.VerifyOnce;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The Iceberg and Hudi templates in a NiFi of their own, as a real Trino reads their tables. */
@ExtendWith(LocalStack.class)
class LakeFlowIT {
    private static final int ACCOUNTS = 200;

    private final MySqlServer source;
    private final HiveServer hive;

    LakeFlowIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @Test
    void onTheNewestNifi() throws Exception {
        mirrorOn(NifiLine.newestPossible());
    }

    @Test
    @LongTest
    void onNifiOne() throws Exception {
        mirrorOn(NifiLine.ONE);
    }

    private void mirrorOn(NifiLine line) throws Exception {
        assumeTrue(Jdk.find(25, Integer.MAX_VALUE).isPresent(), "Trino needs a JDK 25");
        Stack stack = Stack.withNifi(source, hive, line, LocalStack.folder("lake-" + line));
        stack.choose(TableFormat.ICEBERG);
        stack.nifi().launch();
        stack.trino().start();
        stack.nifi().awaitReady();
        try {
            Mirror mirror = startMirror(stack);

            transferWhileTrinoOptimizes(stack, mirror);
            mirror.run("ALTER TABLE account ADD tier CHAR(1) DEFAULT 'a' AFTER id; DELETE FROM account WHERE id < 10;");

            mirror.assertEqual();
            assertThat(VerifyOnce.run(mirror.group, Map.of()).isEqual()).isTrue();
            repairWhatTrinoDeletes(stack, mirror);
            assertTrinoReadsAcid(stack);
            mirror.group.remove();
            stack.choose(TableFormat.HUDI);
            mirrorIntoHudi(stack);
        } finally {
            stack.nifi().kill();
            stack.trino().kill();
        }
    }

    private static Mirror startMirror(Stack stack) throws IOException {
        Mirror mirror = new Mirror(stack, "lake");
        mirror.run("""
                CREATE TABLE account (id INT PRIMARY KEY, balance INT, opened TIMESTAMP NULL);
                CREATE TABLE card (id INT PRIMARY KEY, account INT, FOREIGN KEY (account) REFERENCES account (id) ON DELETE CASCADE);
                INSERT INTO account SELECT n, 100, '2024-12-31 23:59:59' FROM %s;
                INSERT INTO card SELECT id, id FROM account;
                """.formatted(Numbers.below(ACCOUNTS)));
        mirror.start();
        return mirror;
    }

    private static void mirrorIntoHudi(Stack stack) throws IOException, SQLException {
        Mirror mirror = startMirror(stack);
        mirror.run("ALTER TABLE account ADD tier CHAR(1) DEFAULT 'a' AFTER id; DELETE FROM account WHERE id < 10;");
        mirror.assertEqual();
        mirror.run("SET sql_log_bin = 0; UPDATE account SET balance = 0 WHERE id = 50;");
        assertThat(VerifyOnce.run(mirror.group, Map.of()).attributes())
                .containsEntry("hivesync.verify.tables.different", "1");
        mirror.assertEqual();
        assertThat(mirror.group.bulletins())
                .noneMatch(bulletin -> bulletin.level().equals("ERROR"));
    }

    private static void transferWhileTrinoOptimizes(Stack stack, Mirror mirror) throws IOException, SQLException {
        String account = mirror.database + ".account";
        String rewrites = "SELECT count(*) FROM " + mirror.database
                + ".\"account$snapshots\" WHERE operation = 'replace' AND element_at(summary, 'trino_query_id') IS NOT NULL";
        AtomicInteger transfers = new AtomicInteger();
        Poll.until("three rewrites by Trino", Mirror.PATIENCE, () -> {
            mirror.run("UPDATE account SET balance = balance + IF(id % 2 = 0, 1, -1) WHERE id DIV 20 = "
                    + transfers.incrementAndGet() % (ACCOUNTS / 20));
            try {
                optimize(stack, account);
                assertThat(stack.trino().run(TableFormat.ICEBERG, "SELECT count(*), sum(balance) FROM " + account))
                        .containsExactly(ACCOUNTS + "\t" + 100 * ACCOUNTS);
                return Integer.parseInt(
                                stack.trino().run(TableFormat.ICEBERG, rewrites).get(0))
                        >= 3;
            } catch (SQLException e) {
                throw new IOException(e);
            }
        });
    }

    private static void repairWhatTrinoDeletes(Stack stack, Mirror mirror) throws IOException, SQLException {
        stack.trino().run(TableFormat.ICEBERG, "DELETE FROM " + mirror.database + ".card WHERE id = 50");
        assertThat(VerifyOnce.run(mirror.group, Map.of()).attributes())
                .containsEntry("hivesync.verify.tables.different", "1");
        mirror.assertEqual();
    }

    private static void optimize(Stack stack, String table) throws IOException {
        try {
            stack.trino().run(TableFormat.ICEBERG, "ALTER TABLE " + table + " EXECUTE optimize");
        } catch (SQLException lostToTheSink) {
            assertThat((Throwable) lostToTheSink).hasMessageContaining("commit");
        }
    }

    private void assertTrinoReadsAcid(Stack stack) throws Exception {
        try (MockFlow acid = new MockFlow(source, hive, WritePath.DIRECT)) {
            acid.capture.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3);");
            acid.sync();
            acid.capture.run("UPDATE t SET v = 20 WHERE id = 2; DELETE FROM t WHERE id = 3;");
            acid.sync();

            assertThat(stack.trino()
                            .run(TableFormat.HIVE, "SELECT id, v FROM " + acid.capture.database + ".t ORDER BY id"))
                    .containsExactly("1\t1", "2\t20");
        }
    }
}
