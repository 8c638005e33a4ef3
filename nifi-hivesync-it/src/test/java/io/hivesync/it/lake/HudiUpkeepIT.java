package io.hivesync.it.lake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hivesync.hudi.timeline.Timeline;
import io.hivesync.iceberg.testing.CleanupHost;
import io.hivesync.leftover.Cleanup;
import io.hivesync.leftover.LeftoverChecks;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchChain;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.store.RowScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Random;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a Hudi table's old files, logs and commits. */
class HudiUpkeepIT extends HudiTrial {
    private static final String BASE = ".*_\\d{17}\\.parquet";
    private static final String LOG = ".*\\.log\\..*";
    private static final String SECRET = "zqsecret";
    private static final Duration LONG = HudiWriters.RETENTION.plusMinutes(5);

    HudiUpkeepIT(HiveServer hive) throws Exception {
        super(hive);
    }

    private List<Path> baseFiles(String table) throws IOException {
        return filesIn(folderOf(table), BASE).stream()
                .filter(file -> !file.toString().contains("/.hoodie/"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replacedFilesOutlastTheRetentionAndOldCommitsAreArchived(boolean mergeOnRead) throws Exception {
        restart(mergeOnRead, Duration.ZERO);
        Properties system = (Properties) System.getProperties().clone();
        BatchChain chain = chain("t", KEYED);
        Random random = new Random(1);
        Map<Integer, String> source = new HashMap<>();
        for (int round = 0; round < 45; round++) {
            Sequence transaction = transaction();
            int gone = random.nextInt(10);
            chain.delete(transaction, Row.of(gone, source.remove(gone)));
            int id = random.nextInt(10);
            source.put(id, "v" + round);
            chain.insert(transaction, Row.of(id, source.get(id)));
            send(chain);
        }
        List<Path> all = baseFiles("t");
        after(Duration.ofMinutes(10));
        assertThat(baseFiles("t")).containsAll(all);

        after(LONG);
        after(LONG);

        assertThat(baseFiles("t")).hasSize(1);
        assertThat(filesIn(folderOf("t"), LOG)).isEmpty();
        assertThat(filesIn(folderOf("t"), ".*\\.(delta)?commit")).hasSizeLessThan(25);
        restart(mergeOnRead, Duration.ZERO);
        assertThat(writer.reader().find(chain.id(), KEYED).orElseThrow().read(RowScope.ALL))
                .hasSize(source.size());
        assertThat(query("SELECT id, label FROM t"))
                .containsExactlyInAnyOrderElementsOf(source.entrySet().stream()
                        .map(row -> row.getKey() + "\t" + row.getValue())
                        .toList());
        assertThat(System.getProperties().keySet())
                .filteredOn(key -> !system.containsKey(key))
                .noneMatch(key -> key.toString().matches("(?i).*(avro|hoodie|hudi|jol|attach).*"));
    }

    @Test
    void aMergeOnReadMirrorHasThreeEntriesAndItsBaseFilesCatchUpAtACompaction() throws Exception {
        restart(true, Duration.ZERO);
        BatchChain copy = BatchChain.ofCopied(
                new TableId(
                        "source", new TableName(database, "t"), transaction().nextCopy()),
                KEYED);
        copy.copied(Row.of(1, "old"));
        copy.copied(Row.of(2, "old"));
        copy.endCopy();
        send(copy);
        copy.delete(transaction(), Row.of(2, "old"));
        insert(copy, Row.of(1, "new"));

        assertThat(tablesIn(database)).containsExactlyInAnyOrder("t", "t_ro", "t_rt");
        assertThat(entry("t_rt").getSd().getInputFormat()).endsWith("HoodieParquetRealtimeInputFormat");
        assertThat(filesIn(folderOf("t"), LOG)).hasSize(1);
        assertThat(query("SELECT id, label FROM t_ro")).containsExactlyInAnyOrder("1\told", "2\told");
        after(Duration.ofMinutes(6));
        assertThat(query("SELECT id, label FROM t_ro")).containsExactly("1\tnew");

        copy.drop();
        send(copy);
        assertThat(tablesIn(database)).isEmpty();
    }

    @Test
    void aSourceTableThatHasTheNameOfSuchAnEntryIsNotOverwritten() throws Exception {
        restart(true, Duration.ZERO);
        insert(chain("t_rt", KEYED), Row.of(1, "mine"));
        BatchChain chain = chain("t", KEYED);

        assertThat(applier.apply(deliver(chain), Instant.EPOCH).get(chain.id()))
                .hasMessageContainingAll("t_rt", "another target in Table Rules");
        assertThat(query("SELECT label FROM t_rt")).containsExactly("mine");
    }

    @Test
    void theFilesOfAWriterThatDiedAreNeverReadAndAreRolledBack() throws Exception {
        BatchChain chain = chain("t", KEYED);
        insert(chain, Row.of(1, "a"));
        Path folder = folderOf("t");
        Path committed = Iterables.getOnlyElement(baseFiles("t"));
        String instant = Timeline.instantAt(Instant.now());
        Path stray = Files.copy(committed, folder.resolve("dead-0_0-0-0_" + instant + ".parquet"));
        Files.createFile(folder.resolve(".hoodie/" + instant + ".commit.requested"));
        Files.createFile(folder.resolve(".hoodie/" + instant + ".inflight"));
        Files.createFile(Files.createDirectories(folder.resolve(".hoodie/.temp/" + instant))
                .resolve(stray.getFileName() + ".marker.CREATE"));

        restart(false, Duration.ZERO);
        insert(chain, Row.of(2, "b"));
        assertThat(query("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");
        after(Duration.ofMinutes(6));

        assertThat(stray).doesNotExist();
        assertThat(query("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aNodeWhoseClockIsBehindCommitsNothing() throws Exception {
        BatchChain chain = chain("t", KEYED);
        insert(chain, Row.of(1, "a"));
        Path last = Collections.max(filesIn(folderOf("t"), "\\d+\\.commit"));
        Files.copy(last, last.resolveSibling(Timeline.instantAt(Instant.now().plusSeconds(3600)) + ".commit"));
        chain.insert(transaction(), Row.of(1, "b"));

        assertThat(applier.apply(deliver(chain), Instant.EPOCH).get(chain.id()))
                .hasMessageContaining("clock is behind");
        assertThat(query("SELECT label FROM t")).containsExactly("a");
    }

    private List<Path> filesWithSecret() throws IOException {
        List<Path> files = new ArrayList<>(filesIn(hive.externalFolder(database), ".*"));
        files.addAll(filesIn(hive.externalFolder(housekeeping()), ".*"));
        return files.stream()
                .filter(file ->
                        Uncheck.get(() -> Files.readString(file, ISO_8859_1)).contains(SECRET))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExcludedColumnLeavesEveryFile(boolean mergeOnRead) throws Exception {
        restart(mergeOnRead, Duration.ZERO);
        Column name = Column.of(2, "name", ColumnType.TEXT);
        TableDefinition withSsn = shape(1, ID, name, Column.of(3, "ssn", ColumnType.TEXT));
        BatchChain people = chain("people", withSsn);
        BatchChain former = chain("former", withSsn);
        insert(people, Row.of(1, "Ann", SECRET));
        insert(former, Row.of(1, "Bea", null), Row.of(2, "Cat", SECRET));
        insert(former, Row.of(1, "Bea", SECRET));
        insert(former, Row.of(1, "Dee", null));
        people.reshape(shape(2, ID, name));
        former.drop();
        send(people, former);
        assertThat(filesWithSecret()).isNotEmpty();
        CleanupHost host = new CleanupHost();
        host.exclude(Map.of(), "ssn");
        LeftoverChecks verify = new LeftoverChecks(writer.madeTables());
        assertThat(verify.of(host.exclusions()).get(0).explanation()).contains("people [ssn]", "_former", "dropped_");

        Cleanup cleanup = new Cleanup(writer.madeTables(), Optional.empty(), host, clock);
        for (int pass = 0; pass < 3; pass++) {
            cleanup.upkeep().task().run();
            clock.advance(LONG);
        }

        assertThat(host.warnings).isEmpty();
        assertThat(filesWithSecret()).isEmpty();
        assertThat(new LeftoverChecks(writer.madeTables())
                        .of(host.exclusions())
                        .get(0)
                        .explanation())
                .startsWith("No table");
        String aside = Iterables.find(tablesIn(housekeeping()), table -> table.contains("_former_"));
        assertThat(query("SELECT name, ssn FROM " + housekeeping() + "." + aside))
                .containsExactlyInAnyOrder("Cat\tNULL", "Dee\tNULL");
    }
}
