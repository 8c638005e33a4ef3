package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Binlogs;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Change;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What capture delivers, and what it keeps back, on the real source. */
@Tag("source")
@ExtendWith(LocalStack.class)
class CaptureIT {
    private static final long BATCH_BYTES = 256 << 10;

    private final MySqlServer source;
    private final Probe probe;

    CaptureIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, BATCH_BYTES);
        probe.catchUp();
        probe.run("CREATE TABLE t (id INT PRIMARY KEY, v MEDIUMTEXT)");
        probe.catchUp();
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private List<String> ids(String table) {
        return probe.rows(table).stream().map(row -> row.get(0)).toList();
    }

    @Test
    void rowsBehindARolledBackSavepointNeverGoOut() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "MySQL with GTIDs never logs undone rows");
        // A write that cannot be undone makes the server log the undone rows, and the ROLLBACK TO after them.
        probe.run(
                "CREATE TABLE log (n INT) ENGINE=MyISAM; SET sql_log_bin = 0; CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW"
                        + " INSERT INTO log VALUES (NEW.id); SET sql_log_bin = 1;");
        String undo =
                "INSERT INTO t VALUES (1, ''); SAVEPOINT `Mark`; INSERT INTO t VALUES (2, REPEAT('x', 9000000)); ROLLBACK TO mark;";
        probe.run("BEGIN;" + undo
                + "INSERT INTO t VALUES (3, ''); COMMIT; BEGIN; INSERT INTO t VALUES (4, ''); ROLLBACK;");
        probe.catchUp();

        assertThat(ids("t")).containsOnly("1", "3");
        assertThat(ids("log")).containsOnly("1", "2", "3", "4");
    }

    @Test
    void aPreparedTransactionGoesOutOnlyOnceItCommits() throws Exception {
        probe.run("XA START 'no'; INSERT INTO t VALUES (1, ''); XA END 'no'; XA PREPARE 'no';");
        probe.run("XA START 'yes'; INSERT INTO t VALUES (2, ''); XA END 'yes'; XA PREPARE 'yes';");
        probe.run("XA START 'now'; INSERT INTO t VALUES (3, ''); XA END 'now'; XA COMMIT 'now' ONE PHASE;");
        probe.catchUp();
        List<String> beforeCommit = ids("t");
        probe.restartFrom(probe.state());
        probe.run("XA ROLLBACK 'no'; XA COMMIT 'yes';");
        probe.catchUp();

        assertThat(beforeCommit).containsExactly("3");
        assertThat(ids("t")).containsExactly("3", "2");
    }

    @Test
    void readingAgainGivesTheSameSequences() throws Exception {
        Map<String, String> before = probe.state();
        probe.run("INSERT INTO t SELECT n, 'a' FROM " + Numbers.below(3000)
                + "; FLUSH BINARY LOGS; UPDATE t SET id = -id WHERE id < 9;");
        probe.catchUp();
        List<Change> first = probe.changes("t");
        probe.batches.clear();

        probe.restartFrom(before);
        probe.catchUp();

        assertThat(first)
                .hasSize(3000 + 2 * 8)
                .extracting(Change::sequence)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(probe.changes("t")).isEqualTo(first);
        assertThat(probe.state().get("binlog.gtids")).isNotEmpty();
    }

    @Test
    void batchesAreBoundedInBytesWhateverTheRowsWeigh() throws Exception {
        probe.run("INSERT INTO t SELECT n, REPEAT('x', IF(n < 600, 1, 30000)) FROM " + Numbers.below(1000)
                + " ORDER BY n");
        probe.catchUp();
        probe.restartFrom(Map.of());
        probe.catchUp();

        assertThat(probe.changes("t")).hasSize(2000);
        assertThat(probe.batches)
                .allSatisfy(batch -> assertThat(batch.changes().stream()
                                .mapToLong(change -> change.row().heapBytes())
                                .sum())
                        .isLessThan(2 * BATCH_BYTES + 70_000));
    }

    @Test
    void anEventLargerThanAPacketArrives() throws Exception {
        probe.run("INSERT INTO t VALUES (1, REPEAT('a', 9000000)); UPDATE t SET v = REPEAT('b', 9000000);");
        probe.catchUp();

        assertThat(probe.rows("t").get(1).get(1).equals("b".repeat(9_000_000))).isTrue();
    }

    @Test
    void aKeyedCopyTakesNoLockAndSeesNoOpenTransaction() throws Exception {
        probe.run("INSERT INTO t VALUES (1, 'committed')");
        probe.restartFrom(Map.of());
        try (Connection writer = source.connect()) {
            writer.setAutoCommit(false);
            Sql.execute(writer, "UPDATE " + probe.database + ".t SET v = 'open'");
            probe.catchUp();
        }

        assertThat(probe.rows("t")).containsExactly(List.of("1", "committed"));
    }

    @Test
    void backPressureOnAKeylessCopyNeverBlocksTheSource() throws Exception {
        probe.run("CREATE TABLE bag AS SELECT REPEAT('x', 1000) v FROM " + Numbers.below(30_000));
        probe.restartFrom(Map.of());
        probe.takeUntil(() -> !probe.changes("bag").isEmpty());

        probe.run("SET lock_wait_timeout = 60; ALTER TABLE bag ADD n INT DEFAULT 1");
        probe.catchUp();

        assertThat(probe.rows("bag")).filteredOn(row -> row.size() == 2).hasSize(30_000);
    }

    @Test
    void copiesBeginOnAnIdleServerThatHasJustChangedItsBinlogFile() throws Exception {
        probe.run("CREATE TABLE bag AS SELECT 1 n; INSERT INTO t VALUES (2, ''); FLUSH BINARY LOGS;");
        probe.restartFrom(Map.of());
        probe.catchUp();

        assertThat(List.of(ids("bag"), ids("t"))).containsExactly(List.of("1"), List.of("2"));
    }

    @Test
    void aLockedTableHoldsUpNoOther() throws Exception {
        probe.run("CREATE TABLE u (id INT PRIMARY KEY); INSERT INTO u VALUES (1); INSERT INTO t VALUES (2, '');");
        probe.restartFrom(Map.of());
        try (Connection holder = source.connect()) {
            Sql.execute(holder, "LOCK TABLES " + probe.database + ".t WRITE");
            probe.takeUntil(() -> !ids("u").isEmpty());
            assertThat(ids("t")).isEmpty();
        }
        probe.catchUp();

        assertThat(ids("t")).containsExactly("2");
    }

    @Test
    void skipsAMetastoreInTheSameServer() throws Exception {
        String metastore = probe.database + "_meta";
        probe.restartFrom(probe.state());
        probe.run("CREATE DATABASE " + metastore + "; USE " + metastore + ";"
                + Stream.of("DBS", "TBLS", "SDS", "TXNS")
                        .map(table -> "CREATE TABLE " + table + " (id INT PRIMARY KEY); INSERT INTO " + table
                                + " VALUES (1);")
                        .collect(joining()));
        probe.catchUp();

        assertThat(probe.batches)
                .noneMatch(batch -> batch.naming().name().database().equals(metastore));
    }

    @Test
    void hiddenAndComputedColumnsNeedNoCopy() throws Exception {
        String hidden = Sources.isMariaDb(source) ? "UNIQUE (body)" : "INDEX ((id + 5))";
        probe.run(
                "CREATE TABLE h (id INT PRIMARY KEY, twice INT AS (id * 2) VIRTUAL, body TEXT, ghost INT DEFAULT 7 INVISIBLE, "
                        + hidden
                        + "); INSERT INTO h (id, body) VALUES (1, 'a'); UPDATE h SET body = 'b'; DELETE FROM h;");
        probe.catchUp();

        assertThat(probe.rows("h"))
                .containsExactly(List.of("1", "2", "a", "7"), List.of("1", "2", "b", "7"), List.of("1", "2", "b", "7"));
        assertThat(probe.hasCopied("h")).isFalse();
    }

    @Test
    void onlyAChangeThatCanCascadeHasTheChildCopied() throws Exception {
        probe.run(
                "CREATE TABLE child (id INT PRIMARY KEY, t_id INT, FOREIGN KEY (t_id) REFERENCES t (id) ON UPDATE CASCADE);"
                        + " INSERT INTO t VALUES (1, ''), (2, ''); INSERT INTO child VALUES (1, 1); UPDATE t SET v = 'x'; DELETE FROM t WHERE id = 2;");
        probe.catchUp();
        assertThat(probe.hasCopied("child")).isFalse();

        probe.run("UPDATE t SET id = 5");
        probe.catchUp();
        assertThat(probe.rows("child")).endsWith(List.of("1", "5"));
    }

    @Test
    void aPurgedBinlogStopsCaptureWithTheRemedy() throws Exception {
        probe.restartFrom(probe.state());
        probe.run("INSERT INTO t VALUES (1, '')");
        Binlogs.purge(source);

        probe.takeUntil(() -> probe.state().containsKey(StateCodec.ERROR));

        assertThat(probe.state().get(StateCodec.ERROR))
                .contains("the binlog of", "now begins with", "Set On Lost Position to \"Copy again\"");
        assertThat(ids("t")).isEmpty();
    }
}
