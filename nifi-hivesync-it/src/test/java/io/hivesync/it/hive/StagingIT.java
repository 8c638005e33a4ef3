package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The SQL path with a staging directory. */
@ExtendWith(LocalStack.class)
class StagingIT {
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final Column WORD = Column.of(2, "word", ColumnType.TEXT);

    private final HiveServer hive;
    private final Path folder;
    private final StagingDirectory staging;

    StagingIT(HiveServer hive) throws IOException {
        this.hive = hive;
        this.folder = hive.stagingDirectory().resolve(UUID.randomUUID().toString());
        this.staging = new StagingDirectory(
                HadoopSite.open("", "", Identity.LOCAL),
                StagingDirectory.parse(folder.toString()),
                UUID.randomUUID(),
                Duration.ZERO);
    }

    @AfterEach
    void nothingIsLeft() throws IOException {
        staging.close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void valuesArriveAsTheyDoInAStatement() throws Exception {
        List<List<String>> results = new ArrayList<>();
        for (boolean staged : List.of(false, true)) {
            MadeUpTable table = new MadeUpTable(
                    hive,
                    ID,
                    WORD,
                    Column.of(3, "d", ColumnType.DATE),
                    Column.of(4, "ts", ColumnType.DATETIME),
                    Column.of(5, "f", ColumnType.FLOAT),
                    Column.of(6, "b", ColumnType.BINARY),
                    new Column(7, "n", ColumnType.DECIMAL, 38, 4, "", null),
                    Column.of(8, "flag", ColumnType.BOOLEAN));
            String widest = "-" + "9".repeat(34) + ".9999";
            MadeUpTable.apply(
                    table.newSink(null, staged ? staging : null),
                    table.write(
                            Row.of(
                                    -5,
                                    "\\N\n\0茶",
                                    "0001-01-01",
                                    "1000-02-28 23:59:59.999999",
                                    0.1f,
                                    new byte[] {0, -1},
                                    widest,
                                    true),
                            Row.of(
                                    2,
                                    "",
                                    "0000-00-00",
                                    "2024-03-10 02:30:00",
                                    Float.MAX_VALUE,
                                    new byte[0],
                                    "0.0000",
                                    false),
                            Row.of(3, null, "9999-12-31", "1969-12-31 23:59:59.5", null, null, null, null),
                            Row.of(4, "~", "1582-10-04", "1960-01-01 00:00:00.0005", -1e-30f, null, "0.0100", null)));
            results.add(table.hive("SELECT id, HEX(word), CAST(d AS STRING), CAST(ts AS STRING), f, HEX(b), n, flag,"
                    + " `_hs_rescued`, `_hs_seq` FROM t"));
        }
        assertThat(results.get(1)).hasSize(4).containsExactlyInAnyOrderElementsOf(results.get(0));
    }

    @Test
    void aRoundOfAnySizeIsOneShortMerge() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink(null, staging);
        MadeUpTable.apply(
                sink,
                table.write(IntStream.range(0, 6002)
                        .mapToObj(id -> Row.of(id, "old"))
                        .toArray(Row[]::new)));
        List<Batch> round = new ArrayList<>();
        round.add(table.delete(
                IntStream.range(1, 6000).mapToObj(id -> Row.of(id, "old")).toArray(Row[]::new)));
        round.add(table.write(Row.of(6000, "x".repeat(12_000_000))));
        table.statements.clear();

        MadeUpTable.apply(sink, round.toArray(Batch[]::new));

        assertThat(table.statements).allMatch(sql -> sql.length() < 10_000);
        assertThat(table.statements)
                .filteredOn(sql -> sql.startsWith("MERGE"))
                .singleElement()
                .asString()
                .contains("t.`id` >= 1 AND t.`id` <= 6000");
        assertThat(table.hive("SELECT id, LENGTH(word) FROM t"))
                .containsExactlyInAnyOrder("0\t3", "6000\t12000000", "6001\t3");
    }

    @Test
    void neitherAFailedMergeNorAVanishedFileCountsAsApplied() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink(null, staging);
        List<Batch> round = List.of(table.write(Row.of(1, "one"), Row.of(900_000, "far")));

        table.refuse(sql -> sql.startsWith("MERGE"));
        assertThat(sink.apply(round, Instant.now())).hasSize(1);
        assertThat(table.statements).anyMatch(sql -> sql.matches("DROP TABLE .*staged_.*"));
        assertThat(folder).isEmptyDirectory();

        table.refuse(sql -> {
            if (sql.startsWith("CREATE TEMPORARY")) {
                emptyTheDirectory();
            }
            return false;
        });
        assertThat(sink.apply(round, Instant.now()).values())
                .singleElement()
                .matches(fault -> !fault.isPermanent())
                .extracting(Throwable::getMessage)
                .asString()
                .contains("Hive finds no rows");

        table.refuse(sql -> false);
        MadeUpTable.apply(sink, round.get(0));
        assertThat(table.hive("SELECT id, word FROM t")).containsExactlyInAnyOrder("1\tone", "900000\tfar");
        assertThat(table.statements).as("no range of keys so far apart").noneMatch(sql -> sql.contains("<= 900000"));
    }

    private void emptyTheDirectory() {
        try {
            Folders.recreate(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
