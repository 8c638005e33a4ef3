package io.hivesync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.iceberg.testing.RestLake;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchChain;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LakeUpkeepTest extends LakeTrial {
    private static final int ROWS = 1_500;

    private final Map<Integer, String> source = new HashMap<>();

    private void change(BatchChain chain, Random random, int changes) throws StoreException {
        Sequence transaction = transaction();
        for (int count = 0; count < changes; count++) {
            int id = random.nextInt(ROWS);
            if (random.nextInt(4) == 0) {
                chain.delete(transaction, Row.of(id, source.remove(id)));
            } else {
                source.put(id, "v" + random.nextInt(3));
                chain.insert(transaction, Row.of(id, source.get(id)));
            }
        }
        send(chain);
    }

    private void assertMirrored(String table) {
        assertThat(rows(table, "id", "label").stream().sorted())
                .isEqualTo(source.entrySet().stream()
                        .map(row -> row.getKey() + " " + row.getValue())
                        .sorted()
                        .toList());
    }

    private long total(String table, String what) {
        return Long.parseLong(
                catalog.table("db", table).currentSnapshot().summary().get(what));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void compactionBesideTheRoundsChangesNoRowAndKeepsTheFilesFew(int format) throws Exception {
        useFormat(format);
        Random random = new Random(format);
        BatchChain chain = chain("t", KEYED);
        change(chain, random, 2 * ROWS);
        AtomicBoolean running = new AtomicBoolean(true);
        CompletableFuture<Void> upkeep = CompletableFuture.runAsync(() -> {
            while (running.get()) {
                assertThatCode(this::runUpkeep).doesNotThrowAnyException();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            }
        });
        try {
            for (int round = 0; round < 25; round++) {
                change(chain, random, 60);
                assertMirrored("t");
            }
        } finally {
            running.set(false);
            upkeep.join();
        }
        runUpkeep();

        assertMirrored("t");
        assertThat(total("t", "total-data-files")).isLessThan(7);
        assertThat(total("t", "total-delete-files")).isLessThan(13);
        assertThat(total("t", "total-equality-deletes")).isZero();
    }

    @Test
    void theDeletesOfManyCommitsBecomeOneFile() throws Exception {
        BatchChain chain = chain("t", KEYED);
        change(chain, new Random(1), ROWS);
        for (int id : List.copyOf(source.keySet()).subList(0, 8)) {
            chain.delete(transaction(), Row.of(id, source.remove(id)));
            send(chain);
        }

        runUpkeep();

        assertMirrored("t");
        assertThat(total("t", "total-delete-files")).isEqualTo(1);
    }

    @Test
    void aTableThatAnotherEngineLooksAfterIsLeftAlone() throws Exception {
        BatchChain chain = chain("skipped", KEYED);
        for (int id = 0; id < 8; id++) {
            insert(chain, Row.of(id, "a"));
        }

        runUpkeep();

        assertThat(total("skipped", "total-data-files")).isEqualTo(8);
    }

    private List<Path> dataFiles(Table table) throws IOException {
        try (Stream<Path> files =
                Files.list(Path.of(URI.create(table.location())).resolve("data"))) {
            return files.toList();
        }
    }

    @Test
    void theFilesOfExpiredSnapshotsOutlastThemAndOnlyItsOwnOrphansGo() throws Exception {
        clock.advance(Duration.between(clock.now(), Instant.now()));
        BatchChain chain = chain("t", KEYED);
        for (int id = 0; id < 8; id++) {
            insert(chain, Row.of(id, "a"));
        }
        Table running = catalog.table("db", "t");
        runUpkeep();
        chain.delete(transaction(), Row.of(8, "never there"));
        send(chain);

        clock.advance(RETENTION.multipliedBy(2));
        runUpkeep();
        assertThat(catalog.table("db", "t").snapshots()).hasSize(1);
        assertThat(RestLake.rowsOf(IcebergGenerics.read(running), "id")).hasSize(8);

        clock.advance(RETENTION);
        runUpkeep();
        Path kept = Iterables.getOnlyElement(dataFiles(running));

        Files.createFile(kept.resolveSibling(Draft.prefixOf(running) + "crashed.parquet"));
        Path foreign = Files.createFile(kept.resolveSibling("of-another-engine.parquet"));
        for (Duration step : List.of(Duration.ofDays(2), RETENTION)) {
            clock.advance(step);
            runUpkeep();
        }
        assertThat(dataFiles(running)).hasSize(3);
        for (Duration step : List.of(Duration.ofDays(2), RETENTION)) {
            clock.advance(step);
            runUpkeep();
        }
        assertThat(dataFiles(running)).containsExactlyInAnyOrder(kept, foreign);
        assertThat(rows("t", "id")).hasSize(8);
    }

    @Test
    void compactionGivesWayToABacklogButNotForEver() throws Exception {
        BatchChain chain = chain("t", KEYED);
        List<Boolean> compacted = new ArrayList<>();
        for (int round = 0; round < 14; round++) {
            insert(
                    chain,
                    IntStream.range(0, 20_000).mapToObj(id -> Row.of(id, "a")).toArray(Row[]::new));
            runUpkeep();
            compacted.add(
                    !catalog.table("db", "t").currentSnapshot().operation().matches("append|overwrite"));
        }

        assertThat(compacted).containsOnlyOnce(true).element(12).isEqualTo(true);
    }

    @Test
    void aFirstCopyIsCompactedUnderItsNewNameThoughNothingWritesItAgain() throws Exception {
        BatchChain copy = BatchChain.ofCopied(
                new TableId("source", new TableName("db", "t"), transaction().nextCopy()), KEYED);
        for (int id = 0; id < 8; id++) {
            copy.copied(Row.of(id, "a"));
            send(copy);
        }
        copy.endCopy();
        send(copy);

        runUpkeep();

        assertThat(total("t", "total-data-files")).isEqualTo(1);
    }
}
