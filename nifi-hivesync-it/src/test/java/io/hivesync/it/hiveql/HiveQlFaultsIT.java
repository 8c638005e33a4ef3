package io.hivesync.it.hiveql;

import static io.hivesync.it.hiveql.Put.ACID;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.hiveql.Put.Moment;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.StopLimit;
import io.hivesync.it.support.TableLock;
import io.hivesync.sandbox.hive.HiveServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Retryable faults go to retry, permanent ones to failure, and a retry neither repeats nor overtakes. */
@ExtendWith(LocalStack.class)
class HiveQlFaultsIT {

    private final Put put;

    HiveQlFaultsIT(HiveServer hive) throws Exception {
        put = new Put(hive);
    }

    @AfterEach
    void close() throws Exception {
        put.close();
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedConnectionNeitherDuplicatesRowsNorLetsLaterOnesOvertake(Moment moment) throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID + ";\nINSERT INTO t VALUES (1, NULL)");
        put.enqueue("INSERT INTO t VALUES (?, ?)", 1, null);
        put.enqueue("INSERT INTO t VALUES (?, ?)", 1, null);
        put.cutAt("INSERT", moment);
        put.run();
        List<MockFlowFile> away = put.in("retry");
        assertThat(away).hasSize(2);

        put.enqueue("UPDATE t SET v = 'later'");
        put.enqueueAgain(away.get(1));
        put.run();
        assertThat(put.sent(""))
                .as("statements while one FlowFile is still away")
                .isEmpty();

        put.enqueueAgain(away.get(0));
        put.run();
        assertThat(put.in("success")).hasSize(2).allSatisfy(done -> done.assertAttributeNotExists("hivesync.error"));
        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactly("1|later", "1|later", "1|later");
    }

    @Test
    void aScriptGoesOnWhereItStoppedWithItsSettings() throws Exception {
        put.enqueue("CREATE TABLE t (v STRING); SET hivevar:v=kept; INSERT INTO t VALUES ('once');"
                + " CREATE TABLE IF NOT EXISTS u (v STRING); INSERT INTO t VALUES ('${v}')");
        put.cutAt("CREATE TABLE IF", Moment.AFTER_IT_COMMITS);
        put.run();

        put.enqueueAgain(put.in("retry").get(0));
        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("once", "kept");
    }

    @Test
    void aStatementThatMayHaveCommittedAndCannotBeRepeatedFailsAndSaysSo() throws Exception {
        put.hive("CREATE TABLE t (n INT)");
        put.enqueue("INSERT INTO t SELECT 1");
        put.enqueue("DROP TABLE t");
        put.cutAt("INSERT", Moment.AFTER_IT_COMMITS);

        put.run();

        assertThat(put.errors("failure")).singleElement().asString().contains("may or may not have been applied");
        assertThat(put.in("retry")).extracting(MockFlowFile::getContent).containsExactly("DROP TABLE t");
        assertThat(put.hive("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void aLockTimeoutAndAQueryTimeoutGoToRetry(HiveServer hive) throws Exception {
        put.hive("CREATE TABLE t (id INT)" + ACID);
        put.runner.setProperty("Query timeout", "${limit:replaceNull(0)}");
        TableLock lock = TableLock.take(hive, put.database, "t");
        put.enqueue("SET hive.lock.numretries=1; INSERT INTO t VALUES (1)");
        put.run();
        assertThat(put.errors("retry")).singleElement().asString().containsIgnoringCase("lock");

        put.runner.getStateManager().clear(Scope.LOCAL);
        put.runner.enqueue("INSERT INTO t VALUES (2)", Map.of("limit", "3"));
        put.run();
        assertThat(put.errors("retry")).singleElement().asString().contains("timed out");

        lock.release();
        put.runner.setProperty("Query timeout", "0");
        put.enqueueAgain(put.in("retry").get(0));
        put.runAll();
        assertThat(put.hive("SELECT * FROM t")).containsExactly("2");
    }

    @Test
    void aStopLeavesAServerThatHangsAndKeepsWhatIsDone() throws Exception {
        put.enqueue("CREATE TABLE t (id INT); INSERT INTO t VALUES (1)");
        put.hangAt("INSERT");
        assertThat(put.runAndStopWhen(put.relay::isHolding)).isLessThan(StopLimit.LONGEST);
        assertThat(put.errors("retry")).singleElement().asString().contains("stopped before an answer came");
        put.relay.cut();
        put.relay.resume();
        put.enqueueAgain(put.in("retry").get(0));
        put.runAll();
        assertThat(put.hive("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void aStopCancelsAStatementThatWaitsAndHasItRunAgain(HiveServer hive) throws Exception {
        put.hive("CREATE TABLE t (id INT)" + ACID);
        TableLock lock = TableLock.take(hive, put.database, "t");
        put.enqueue("INSERT INTO t SELECT 1");
        assertThat(put.runAndStopWhen(this::waitsForALock)).isLessThan(StopLimit.LONGEST);
        assertThat(put.errors("retry")).singleElement().asString().contains("cancelled");
        lock.release();
        put.enqueueAgain(put.in("retry").get(0));
        put.runAll();
        assertThat(put.hive("SELECT * FROM t")).containsExactly("1");
    }

    @Test
    void permanentFaultsGoToFailureAndNeverLoop() throws Exception {
        put.hive("CREATE TABLE t (id INT)");
        List<String> lasting = List.of(
                "SELEC 1", "INSERT INTO absent VALUES (1)", "CREATE TABLE t (id INT)", "DELETE FROM t WHERE id = 1");
        lasting.forEach(put::enqueue);
        put.run();
        assertThat(put.in("failure")).extracting(MockFlowFile::getContent).isEqualTo(lasting);
    }

    @Test
    void aJobThatKeepsFailingIsTriedThriceAndThenItsBadRowFailsAlone() throws Exception {
        // This format cannot store empty bytes, and only a running job finds that out.
        put.hive("CREATE TABLE t (b BINARY) STORED AS RCFILE");
        put.enqueue("INSERT INTO t VALUES (?)", "good");
        put.enqueue("INSERT INTO t VALUES (?)", "");
        for (int i = 0; i < 2; i++) {
            put.run();
            assertThat(put.in("retry")).hasSize(2);
            put.in("retry").forEach(put::enqueueAgain);
        }

        put.run();

        assertThat(put.errors("failure")).singleElement().asString().contains("zero length binary");
        assertThat(put.hive("SELECT hex(b) FROM t")).containsExactly("676F6F64");
    }

    @Test
    void rollbackOnFailureHoldsTheQueueAndRepeatsNothing() throws Exception {
        put.hive("CREATE TABLE t (id INT)");
        put.runner.setProperty("Rollback On Failure", "true");
        put.enqueue("INSERT INTO t VALUES (1)");
        put.enqueue("INSERT INTO t VALUES (2); INSERT INTO absent VALUES (3)");
        put.enqueue("INSERT INTO t VALUES (4)");

        put.run();
        assertThat(put.in("success")).hasSize(1);
        put.run();
        assertThat(put.runner.getQueueSize().getObjectCount()).isEqualTo(2);
        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2");

        put.hive("CREATE TABLE absent (id INT)");
        put.runAll();
        assertThat(put.hive("SELECT * FROM t;\nSELECT * FROM absent")).containsExactlyInAnyOrder("1", "2", "3", "4");
    }

    // Hive cannot cancel a statement while it compiles, so a stop must come later than that.
    private boolean waitsForALock() throws IOException, SQLException {
        return put.hive("SHOW LOCKS t").toString().contains("WAITING");
    }
}
