package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.it.support.TableLock;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a mirror table follows changes of shape and name on the real Hive, whatever arrives when and whatever fails. */
@ExtendWith(LocalStack.class)
class ReshapeIT {
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final Column WORD = Column.of(2, "word", ColumnType.TEXT);
    private static final Column SEVEN = MadeUpTable.added(3, "seven", ColumnType.INT, "7");

    private final HiveServer hive;

    ReshapeIT(HiveServer hive) {
        this.hive = hive;
    }

    @Test
    void aDroppedColumnsValuesMoveAsideAndOneOfItsNameStartsClean() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one"), Row.of(2, "two")));
        Batch late = table.write(Row.of(3, "three"));
        MadeUpTable.apply(
                sink,
                table.write(Row.of(1, "last")),
                table.alter(Column.of(1, "key", ColumnType.BIGINT), Column.of(3, "word", ColumnType.INT)),
                table.write(Row.of(2L, 20), Row.of(5_000_000_000L, 50)));
        MadeUpTable.apply(table.newSink(), late);

        assertThat(table.columns("t"))
                .containsExactly(
                        "key bigint",
                        "_hs_dropped_word_2 string",
                        "_hs_rescued map<string,string>",
                        "_hs_seq string",
                        "word int");
        String select = "SELECT key, `_hs_dropped_word_2`, word FROM t";
        List<String> rows = List.of("1\tNULL\tNULL", "2\tNULL\t20", "3\tNULL\tNULL", "5000000000\tNULL\t50");
        assertThat(table.hive(select)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(table.hive("SELECT key FROM t WHERE word = 20")).containsExactly("2");
        assertThat(table.archived("key, word")).containsExactlyInAnyOrder("1\tlast", "2\ttwo");
        assertThat(table.wasRebuilt()).isFalse();
        table.hive("ALTER TABLE t COMPACT 'major' AND WAIT");
        assertThat(table.hive(select)).containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void columnsNamedLikeAStatementsOwnAliasesSurviveAFill() throws Exception {
        List<Column> columns = new ArrayList<>(List.of(ID));
        for (String name : List.of("f", "o", "y", "r", "s", "t", "seq", "row_key")) {
            columns.add(Column.of(10 + columns.size(), name, ColumnType.INT));
        }
        MadeUpTable table = new MadeUpTable(hive, columns.toArray(Column[]::new));
        BatchApplier sink = table.newSink(null);
        MadeUpTable.apply(sink, table.write(Row.of(1, 2, 3, 4, 5, 6, 7, 8, 9)));
        columns.add(0, MadeUpTable.added(30, "seven", ColumnType.INT, "7"));
        MadeUpTable.apply(sink, table.alter(columns.toArray(Column[]::new)));
        assertThat(table.hive("SELECT seven, f, row_key FROM t")).containsExactly("7\t2\t9");
    }

    @Test
    void aWideTableMovesItsDroppedValuesToo() throws Exception {
        Column[] columns = IntStream.rangeClosed(1, 40)
                .mapToObj(id -> Column.of(id, "c" + id, ColumnType.INT))
                .toArray(Column[]::new);
        MadeUpTable table = new MadeUpTable(hive, columns);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(Collections.nCopies(40, 1).toArray())));
        Object[] next = IntStream.rangeClosed(1, 39).boxed().toArray();

        MadeUpTable.apply(sink, table.alter(Arrays.copyOf(columns, 39)), table.write(Row.of(next)));

        assertThat(table.hive("SELECT c39, `_hs_dropped_c40_40` FROM t")).containsExactly("39\tNULL");
        assertThat(table.archived("c1, c40")).containsExactly("1\t1");
    }

    @Test
    @LongTest
    void aRebuildThatIsCutOffAtAnyStepIsFinishedByTheNextWriter() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        Batch late = table.write(Row.of(2, "two"));
        Batch added = table.alter(SEVEN, ID, WORD);
        Batch altered = table.bucket(2);
        table.hive("ALTER TABLE t SET TBLPROPERTIES ('team'='sales')");
        for (String step : List.of(
                "INSERT INTO .*_draft_.*",
                "ALTER TABLE .* RENAME TO .*_old_.*",
                "ALTER TABLE .*_draft_.* RENAME TO .*")) {
            // A writer that has died cleans nothing up.
            table.refuse(sql -> sql.matches(step) || sql.startsWith("DROP"));
            assertThat(table.newSink().apply(List.of(added, altered), Instant.now()))
                    .as(step)
                    .isNotEmpty();
            if (!step.contains("_draft_.* RENAME")) {
                assertThat(table.hive("SELECT id, word FROM t")).containsExactly("1\tone");
            }
        }
        table.refuse(sql -> false);
        MadeUpTable.apply(table.newSink(), late);

        assertThat(table.hive("SELECT seven, id, word FROM t")).containsExactlyInAnyOrder("7\t1\tone", "7\t2\ttwo");
        assertThat(table.columns("t")).startsWith("seven int", "id int", "word string");
        assertThat(table.hive("SHOW TBLPROPERTIES t")).contains("team\tsales");
        assertThat(hive.run("SHOW TABLES IN " + table.housekeeping))
                .containsExactlyInAnyOrder("progress", "tombstones", "tables", "objects");
    }

    @Test
    @LongTest
    void aTableThatARebuildLeftBehindDoesNotComeBack() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        Batch bucketed = table.bucket(2);
        table.refuse(sql -> sql.matches("DROP TABLE .*_old_.*"));
        assertThat(table.newSink().apply(List.of(bucketed), Instant.now())).isNotEmpty();
        MadeUpTable.apply(table.newSink(), bucketed, table.write(Row.of(2, "two")));
        table.refuse(sql -> false);
        table.hive("DROP TABLE t");
        assertThatThrownBy(() -> MadeUpTable.apply(table.newSink(), table.write(Row.of(3, "three"))))
                .hasMessageContaining("A copy was asked for: its Hive table was missing");
    }

    @Test
    void renamedColumnsKeepTheirRescuedValuesAndNotEachOthersStatistics() throws Exception {
        MadeUpTable table = new MadeUpTable(
                hive,
                ID,
                Column.of(2, "a", ColumnType.INT),
                Column.of(3, "b", ColumnType.INT),
                Column.of(4, "day", ColumnType.DATE));
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, 10, 20, "0000-00-00")));
        Column due = Column.of(4, "due", ColumnType.DATE);
        MadeUpTable.apply(
                sink, table.alter(ID, Column.of(2, "a", ColumnType.INT), Column.of(3, "b", ColumnType.INT), due));
        table.hive("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS a, b");
        MadeUpTable.apply(
                sink, table.alter(ID, Column.of(2, "b", ColumnType.INT), Column.of(3, "a", ColumnType.INT), due));
        assertThat(table.hive("SELECT MAX(a), MAX(b) FROM t")).containsExactly("20\t10");
        assertThat(table.hive("SELECT `_hs_rescued` FROM t")).containsExactly("{\"due\":\"0000-00-00\"}");
        assertThat(table.wasRebuilt()).isFalse();
    }

    @Test
    void aKeyThatBecomesADecimalStillFindsItsRows() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one"), Row.of(2, "two")));
        MadeUpTable.apply(sink, table.alter(new Column(1, "id", ColumnType.DECIMAL, 20, 0, "", null), WORD));
        MadeUpTable.apply(sink, table.write(Row.of("2", "deux")));
        assertThat(table.hive("SELECT id, word FROM t")).containsExactlyInAnyOrder("1\tone", "2\tdeux");
        assertThat(table.wasRebuilt()).isFalse();
    }

    @Test
    void aWriterWhoseFillAnotherHasOvertakenTriesAgain() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        Batch altered = table.alter(ID, WORD, SEVEN);
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            if (sql.contains("row_group") && !raced.getAndSet(true)) {
                assertThatCode(() -> assertThat(table.newSink().apply(List.of(altered), Instant.now()))
                                .isNotEmpty())
                        .doesNotThrowAnyException();
            }
            // The other writer renames the column, and does not get to record that.
            return sql.contains("'hivesync.layout'=");
        });
        assertThat(table.newSink().apply(List.of(altered), Instant.now()).values())
                .singleElement()
                .matches(fault -> !fault.isPermanent());
        table.refuse(sql -> false);
        MadeUpTable.apply(table.newSink(), altered);
        assertThat(table.hive("SELECT id, seven FROM t")).containsExactly("1\t7");
    }

    @Test
    void aColumnWithADefaultShowsOnlyOnceItIsFilled() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        Batch altered = table.alter(ID, SEVEN, MadeUpTable.added(4, "word", ColumnType.DATE, "0000-00-00"));

        for (String step : List.of("MERGE INTO .* row_group .*", "ALTER TABLE .* REPLACE COLUMNS .*")) {
            table.refuse(sql -> sql.matches(step));
            assertThat(table.newSink().apply(List.of(altered), Instant.now()))
                    .as(step)
                    .isNotEmpty();
            assertThat(table.hive("SELECT id FROM t")).containsExactly("1");
            assertThat(table.columns("t")).doesNotContain("seven int");
        }
        table.refuse(sql -> false);
        MadeUpTable.apply(table.newSink(), altered);

        assertThat(table.hive("SELECT id, seven, word, `_hs_rescued`['word'], `_hs_dropped_word_2` FROM t"))
                .containsExactly("1\t7\tNULL\t0000-00-00\tNULL");
        assertThat(table.wasRebuilt()).isFalse();
    }

    @Test
    void queriesDoNotQueueBehindARebuildThatWaitsForASlowOne() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one")));
        FutureTask<Void> rebuild = new FutureTask<>(() -> {
            MadeUpTable.apply(sink, table.bucket(2));
            return null;
        });
        CompletableFuture<TableLock> slowQuery = new CompletableFuture<>();
        table.refuse(sql -> {
            if (sql.matches("INSERT INTO .*_draft_.*")) {
                assertThatCode(() -> slowQuery.complete(TableLock.takeToRead(hive, table.database, "t")))
                        .doesNotThrowAnyException();
            }
            return false;
        });
        new Thread(rebuild).start();
        Poll.until(
                "a third look at the locks",
                Mirror.PATIENCE,
                () -> table.statements.stream()
                                .dropWhile(sql -> !sql.matches("INSERT INTO .*_draft_.*"))
                                .filter(sql -> sql.startsWith("SHOW LOCKS"))
                                .count()
                        > 3);
        assertThat(table.hive("SHOW LOCKS t")).noneMatch(lock -> lock.contains("WAITING"));

        assertThat(table.hive("SELECT * FROM t")).singleElement().asString().startsWith("1\tone");

        slowQuery.get().release();
        rebuild.get();
        assertThat(table.hive("SELECT id, word FROM t")).containsExactly("1\tone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ADD COLUMNS", "REPLACE COLUMNS"})
    void aChangeThatAWaitingAnalyzeUndoesIsMadeAgain(String clause) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        table.forbid("hive.acid.lockless.reads.enabled");
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one")));
        FutureTask<?> analyze = new FutureTask<>(() -> table.hive("ANALYZE TABLE t COMPUTE STATISTICS NOSCAN"));
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            if (sql.contains(clause) && !raced.getAndSet(true)) {
                assertThatCode(() -> queueBehindTheNextStatement(table, analyze))
                        .doesNotThrowAnyException();
            }
            return false;
        });
        Batch altered =
                table.alter(ID, Column.of(2, "term", ColumnType.TEXT), MadeUpTable.added(3, "n", ColumnType.INT, "1"));

        assertThat(sink.apply(List.of(altered), Instant.now()).values())
                .singleElement()
                .matches(fault -> !fault.isPermanent() && fault.getMessage().contains("undone"));
        analyze.get();
        MadeUpTable.apply(sink, altered, table.write(Row.of(2, "two", 2)));

        assertThat(table.hive("SELECT id, term, n FROM t")).containsExactlyInAnyOrder("1\tone\t1", "2\ttwo\t2");
    }

    @Test
    void aSwapOutwaitsAnAnalyzeThatQueuedBehindItsFirstRename() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one")));
        FutureTask<?> analyze = new FutureTask<>(() -> table.hive("ANALYZE TABLE t COMPUTE STATISTICS NOSCAN"));
        AtomicReference<List<String>> locksAtSecondRename = new AtomicReference<>();
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            assertThatCode(() -> {
                        if (sql.contains("`t` RENAME") && !raced.getAndSet(true)) {
                            queueBehindTheNextStatement(table, analyze);
                        } else if (sql.endsWith(".`t`") && sql.contains("RENAME")) {
                            locksAtSecondRename.set(hive.run("SHOW LOCKS DATABASE " + table.housekeeping));
                        }
                    })
                    .doesNotThrowAnyException();
            return false;
        });

        MadeUpTable.apply(sink, table.bucket(2));
        catchThrowable(analyze::get);
        assertThat(locksAtSecondRename.get()).isEmpty();
        assertThat(table.hive("SELECT id, word FROM t")).containsExactly("1\tone");
    }

    @Test
    @LongTest
    void aTableThatALateAnalyzeGaveItsPredecessorsDefinitionIsCopiedAgain(MySqlServer source) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, Mirror.USUAL_PATH)) {
            HiveName name = new HiveName(mirror.database, "t");
            HiveSession session = new HiveSession(Sinks.connections(hive), Mirror.PATIENCE);
            mirror.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            Map<String, String> older = Maps.filterKeys(session.properties(name), key -> key.startsWith("hivesync."));
            mirror.run("DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (2)");

            session.ddl().setProperties(name, older);
            mirror.switchTo(Mirror.USUAL_PATH);
            mirror.run("INSERT INTO t VALUES (3)");

            mirror.assertEqual();
        }
    }

    @Test
    void anOlderCopyDoesNotComeBackAfterTheLedgerWasLost(MySqlServer source) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, Mirror.USUAL_PATH)) {
            mirror.run("CREATE TABLE bag (v TEXT); INSERT INTO bag VALUES ('1')");
            List<Batch> replayed = new ArrayList<>(mirror.probe.batches);
            mirror.run("ALTER TABLE bag MODIFY v INT");
            mirror.run("INSERT INTO bag VALUES (2)");
            replayed.add(mirror.probe.batches.get(mirror.probe.batches.size() - 1));
            hive.run("TRUNCATE TABLE " + mirror.housekeeping() + ".progress");

            mirror.switchTo(Mirror.USUAL_PATH);
            assertThat(mirror.apply(replayed)).isEmpty();

            mirror.assertEqual();
        }
    }

    private void queueBehindTheNextStatement(MadeUpTable table, Runnable statement) throws Exception {
        TableLock lock = TableLock.take(hive, table.database, "t");
        new Thread(new FutureTask<>(() -> {
                    awaitLocks(table, 2);
                    new Thread(statement).start();
                    awaitLocks(table, 3);
                    lock.release();
                    return null;
                }))
                .start();
    }

    private static void awaitLocks(MadeUpTable table, int count) throws IOException, SQLException {
        Instant end = Instant.now().plus(Mirror.PATIENCE);
        while (table.hive("SHOW LOCKS t").size() < count) {
            assertThat(Instant.now()).isBefore(end);
        }
    }

    @Test
    void aTableTakesANameOnlyWhenWritersOfItsLastHolderHaveEnded() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one")));
        TableLock stale = TableLock.takeToRead(hive, table.database, "u");
        FutureTask<Void> rename = new FutureTask<>(() -> {
            MadeUpTable.apply(sink, table.rename("u"));
            return null;
        });
        new Thread(rename).start();
        Poll.until(
                "a second look at the locks",
                Mirror.PATIENCE,
                () -> table.statements.stream()
                                .filter(sql -> sql.startsWith("SHOW LOCKS"))
                                .count()
                        > 1);
        assertThat(table.statements).noneMatch(sql -> sql.contains("RENAME"));
        stale.release();
        rename.get();
        assertThat(table.hive("SELECT word FROM u")).containsExactly("one");
    }

    @Test
    void aWriterThatMissedAChangeOfShapeOrNameWritesNothingWrong() throws Exception {
        Column other = Column.of(3, "other", ColumnType.TEXT);
        MadeUpTable table = new MadeUpTable(hive, ID, WORD, other);
        BatchApplier stale = table.newSink();
        MadeUpTable.apply(stale, table.write(Row.of(1, "word", "other")));
        Batch late = table.write(Row.of(2, "word", "other"));
        MadeUpTable.apply(table.newSink(), table.alter(ID, other, WORD));

        assertThat(stale.apply(List.of(late), Instant.now()).values())
                .singleElement()
                .matches(fault -> !fault.isPermanent());
        MadeUpTable.apply(table.newSink(), table.rename("u"));
        MadeUpTable.apply(stale, late);

        assertThat(table.hive("SELECT id, word, other FROM u"))
                .containsExactlyInAnyOrder("1\tword\tother", "2\tword\tother");
        assertThat(table.hive("SHOW TABLES")).containsExactly("u");
    }

    @Test
    void aTableThatIsSwappedInUnderAMergeIsCopiedAgain() throws Exception {
        Column other = Column.of(3, "other", ColumnType.TEXT);
        MadeUpTable table = new MadeUpTable(hive, ID, WORD, other);
        BatchApplier slow = table.newSink(null);
        Batch late = table.write(Row.of(1, "word", "other"));
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            if (sql.startsWith("MERGE") && !raced.getAndSet(true)) {
                assertThatCode(() -> MadeUpTable.apply(table.newSink(), table.alter(ID, other, WORD), table.bucket(2)))
                        .doesNotThrowAnyException();
            }
            return false;
        });
        assertThatThrownBy(() -> slow.apply(List.of(late), Instant.now()))
                .hasMessageContainingAll("A copy was asked for", "swapped");
    }

    @Test
    void aTableWhoseFolderALosingCreateTookAwayWorksAgain() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        Path folder = hive.databaseFolder(table.housekeeping).resolve("tombstones");
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            if (!sql.matches("CREATE TABLE .*tombstones.*") || raced.getAndSet(true)) {
                return false;
            }
            // The metastore does this when two CREATEs meet: the other's table stays, and this one's rollback takes the
            // folder.
            assertThatCode(() -> {
                        hive.run(sql);
                        Files.delete(folder);
                    })
                    .doesNotThrowAnyException();
            return true;
        });

        assertThatThrownBy(table::newSink).hasMessageContaining("Another writer");
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));

        assertThat(table.hive("SELECT id FROM t")).containsExactly("1");
    }
}
