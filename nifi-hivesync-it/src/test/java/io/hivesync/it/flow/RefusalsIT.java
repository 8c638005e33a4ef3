package io.hivesync.it.flow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Component.Check;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users get wrong, as the Verify button and the running flow show it. */
@ExtendWith(LocalStack.class)
@Disruptive
class RefusalsIT {
    private static final String REPLICATION = "REPLICATION SLAVE, REPLICATION CLIENT ON *.*";

    private final Stack stack;
    private final Mirror mirror;

    RefusalsIT(Stack stack) throws IOException {
        this.stack = stack;
        this.mirror = new Mirror(stack, "refused");
        mirror.run("CREATE TABLE one (id INT PRIMARY KEY, body LONGBLOB); CREATE TABLE two (id INT PRIMARY KEY);"
                + " INSERT INTO two VALUES (1);");
        for (var service : mirror.group.services()) {
            service.enable();
        }
    }

    @AfterEach
    void removeFlow() throws IOException {
        mirror.close();
    }

    private static String failures(List<Check> checks) {
        assertThat(checks).hasSizeGreaterThan(1);
        return checks.stream()
                .filter(check -> check.outcome().equals("FAILED"))
                .map(Check::explanation)
                .collect(joining("\n"));
    }

    private void useAccount(String... grants) throws IOException {
        String user = Sources.account(stack.mysql(), mirror.database, grants);
        mirror.group.setParameters(Map.of("MySQL Username", user, "MySQL Password", user));
    }

    @Test
    void everyComponentVerifiesWithTheDocumentedGrants() throws IOException {
        List<Check> capture = mirror.capture().verify();
        assertThat(failures(capture)).isEmpty();
        assertThat(capture).extracting(Check::explanation).contains("2 tables match and can be read; 0 have no key.");
        assertThat(failures(mirror.sink().verify())).isEmpty();
        for (var service : mirror.group.services()) {
            service.disable();
            assertThat(failures(service.verify())).isEmpty();
        }
    }

    @Test
    void aPatternThatMatchesNothingIsNamed() throws IOException {
        mirror.group.setParameters(Map.of("Table Pattern", "ONE"));

        assertThat(failures(mirror.capture().verify())).contains("No table", "letter case");
    }

    @Test
    void verifySaysWhatAChangedRuleWouldDo() throws Exception {
        mirror.start();
        mirror.group.stop();
        mirror.capture().setProperties(Map.of("Table Rules", "- {table: one, exclude: body}"));

        assertThat(mirror.capture().verify())
                .map(Check::explanation)
                .anyMatch(said -> said.endsWith("without [body]. Its rows will be copied again."))
                .anyMatch(said -> said.endsWith(".two, by the key [id]. It goes on where it is."));
    }

    @Test
    void aWrongPasswordIsNamed() throws IOException {
        mirror.group.setParameters(Map.of("MySQL Password", "not-the-password"));

        assertThat(failures(mirror.capture().verify()))
                .contains("Access denied", "Check MySQL Nodes, Username, Password")
                .doesNotContain("not-the-password");
    }

    @Test
    void aWrongBinlogFormatStopsCaptureUntilItsCureIsRun() throws Exception {
        String cure = "SET GLOBAL binlog_format = 'ROW'";
        mirror.run("SET GLOBAL binlog_format = 'MIXED'; SET GLOBAL binlog_expire_logs_seconds = 3600;");
        try {
            assertThat(failures(mirror.capture().verify()))
                    .contains(cure, "only 1 hours", "SET GLOBAL binlog_expire_logs_seconds = 604800");
            assertThatThrownBy(mirror::start).hasMessageContaining(cure);
        } finally {
            mirror.run(cure + "; SET GLOBAL binlog_expire_logs_seconds = DEFAULT;");
        }
        mirror.assertEqual();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT, REPLICATION SLAVE ON *.*", "SELECT, REPLICATION CLIENT ON *.*"})
    void aMissingReplicationGrantIsGivenReadyToRun(String grant) throws IOException {
        useAccount(grant);

        assertThat(failures(mirror.capture().verify()))
                .contains("GRANT " + REPLICATION + " TO `" + mirror.database + "`@`%`");
    }

    @Test
    void aKeylessTableThatNeedsALockNamesTheGrant() throws IOException {
        mirror.run("CREATE TABLE bag (n INT) ENGINE=MyISAM");
        useAccount("SELECT, " + REPLICATION);

        assertThat(failures(mirror.capture().verify())).contains("1 of 3 tables", "GRANT LOCK TABLES");
        assertThatThrownBy(mirror::start).hasMessageContaining("GRANT LOCK TABLES");
    }

    @Test
    void aTableThatMayNotBeReadStopsAloneUntilItMay() throws Exception {
        useAccount(REPLICATION, "SELECT ON " + mirror.database + ".two");
        mirror.start();
        mirror.run("INSERT INTO one VALUES (1, 'secret'); INSERT INTO two VALUES (2);");
        String cure = "GRANT SELECT ON `" + mirror.database + "`.`one` TO `" + mirror.database + "`@`%`";

        assertThatThrownBy(mirror::await).hasMessageContaining(cure);
        assertThat(mirror.hive("SHOW TABLES")).containsExactly("two");
        awaitRowsOfTwo(2);

        mirror.run(cure);
        mirror.assertEqual();
    }

    private void awaitRowsOfTwo(int count) throws IOException {
        Poll.until("the other table", Mirror.PATIENCE, () -> {
            try {
                return mirror.hive("SELECT id FROM two").size() == count;
            } catch (SQLException notYetCreated) {
                return false;
            }
        });
    }

    @Test
    void aHiveTableOfSomeoneElseIsLeftAloneAndHoldsUpNoOther() throws Exception {
        stack.hive().run("CREATE DATABASE " + mirror.database);
        mirror.hive("CREATE TABLE one (mine STRING); INSERT INTO one VALUES ('mine')");

        assertThatThrownBy(mirror::start).hasMessageContaining(mirror.database + ".one was not made by HiveSync");

        assertThat(mirror.failures().flowFiles())
                .isNotEmpty()
                .allSatisfy(attributes -> assertThat(attributes)
                        .containsEntry("hivesync.table", "one")
                        .hasEntrySatisfying(
                                "hivesync.error", reason -> assertThat(reason).contains("set existing: true")));
        assertThat(mirror.hive("SELECT * FROM one")).containsExactly("mine");
        awaitRowsOfTwo(1);
    }

    @Test
    void hiveWithoutSoundTransactionsOrCompactionIsNamedAndLosesNoFlowFile() throws Exception {
        if (stack.hive().run("SELECT version()").get(0).startsWith("4.0.1 ")) {
            mirror.group.setParameters(
                    Map.of("Hive URL", stack.hive().address() + "?metastore.txn.use.minhistorywriteid=true"));
            assertThat(failures(mirror.sink().verify())).contains("minhistorywriteid=true", "Set that to false");
        }
        mirror.group.setParameters(Map.of(
                "Hive URL",
                stack.hive().address() + "?hive.support.concurrency=false;hive.compactor.initiator.on=false;"
                        + "hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager"));

        assertThat(failures(mirror.sink().verify()))
                .contains("hive.support.concurrency=true", "hive.compactor.initiator.on=true");
        assertThatThrownBy(mirror::start).hasMessageContaining("Transactions are off in Hive");
        assertThat(mirror.failures().size()).isZero();

        mirror.group.setParameters(Map.of("Hive URL", stack.hive().address()));
        mirror.assertEqual();
    }
}
