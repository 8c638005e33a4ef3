package io.hivesync.it.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.Sources;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.nifi.HiveSyncCoordinator;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.nifi.components.state.Scope;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** This build takes over the flow of each release, from all that the release had stored, as after an upgrade. */
@ExtendWith(LocalStack.class)
class StoredFormatsIT {
    private static final String ITEM = "SELECT id, size, day, note, `_hs_rescued`['day'] FROM sample.item";

    private final HiveServer hive;

    StoredFormatsIT(HiveServer hive) {
        this.hive = hive;
    }

    static List<Path> releases() throws IOException {
        return Folders.list(Sample.ALL, "*");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void eachFormatHasItsMark(Path release) throws IOException {
        Sample sample = Sample.read(release);

        assertThat(List.of(sample.capture(), sample.coordinator(), sample.sink()))
                .allSatisfy(state -> assertThat(state).containsKey("format"));
        assertThat(sample.queued())
                .allSatisfy(batch -> assertThat(batch.attributes()).containsKey("hivesync.format"));
        assertThat(Files.readString(release.resolve("hive.sql")).split(";\n"))
                .filteredOn(statement -> statement.startsWith("CREATE TABLE"))
                .hasSize(7)
                .allMatch(statement -> statement.contains("'hivesync.format'="));
    }

    @ParameterizedTest
    @MethodSource("releases")
    void theFlowGoesOn(Path release, @TempDir Path scratch) throws Exception {
        Sample sample = Sample.read(release);
        MySqlServer source = Sample.newSource(scratch);
        try {
            restore(release, source);
            try (MockFlow flow = Sample.newFlow(source, hive)) {
                HiveSyncCoordinator coordinator = Sample.coordinatorOf(flow);
                flow.capture.runner.getStateManager().setState(sample.capture(), Scope.CLUSTER);
                flow.sink.getStateManager(coordinator).setState(sample.coordinator(), Scope.CLUSTER);
                flow.sink.getStateManager().setState(sample.sink(), Scope.CLUSTER);

                assertThat(coordinator.stoppages()).singleElement().asString().contains("sample.odd", "mistyped");
                assertQueuesApply(flow, sample);
                assertCaptureResumes(flow, source, sample);
            }
        } finally {
            source.kill();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void unfinishedWorkIsStillKnown(Path release) throws IOException {
        CaptureState state = StateCodec.decode(Sample.readUnfinished(release)).orElseThrow();

        assertThat(state.notes().cascades()).singleElement().satisfies(cascade -> {
            assertThat(cascade.key().child().table()).isEqualTo("child");
            assertThat(cascade.key().onDelete()).isEqualTo(ForeignKey.Action.CASCADE);
            assertThat(cascade.search()).isEqualTo(CaptureState.Search.LEFT);
            assertThat(cascade.values()).containsExactly(List.of("7"));
        });
        assertThat(state.notes().prepared().values()).singleElement().satisfies(prepared -> {
            assertThat(prepared.tables()).extracting(TableName::table).containsExactly("parent");
            assertThat(prepared.from().file().hasReached(prepared.end())).isFalse();
        });
        assertThat(state.tables())
                .filteredOn(table -> !table.isCaughtUp())
                .singleElement()
                .satisfies(table -> {
                    assertThat(table.name().table()).isEqualTo("large");
                    assertThat(table.generation().chain().copy()).isNotNull();
                    assertThat(table.generation().rest())
                            .isEqualTo("(`id`>"
                                    + table.generation().chain().copied().rows() + ")");
                });
    }

    private void restore(Path release, MySqlServer source) throws IOException, SQLException {
        Sources.run(source, "", "SET sql_log_bin = 0;" + Files.readString(release.resolve("source.sql")));
        source.stop();
        for (Path file : Folders.list(release, "binlog.*")) {
            Files.copy(file, Sample.dataOf(source).resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        source.start();
        Sample.clear(hive);
        hive.run("SET hive.stats.autogather=false;\n" + Files.readString(release.resolve("hive.sql")));
    }

    private void assertQueuesApply(MockFlow flow, Sample sample) throws IOException, SQLException {
        assertThat(sample.late())
                .anyMatch(batch -> "1".equals(batch.attributes().get("hivesync.rows.inserted")));
        List<Sample.Queued> all = new ArrayList<>(sample.queued());
        all.addAll(sample.late());

        assertThat(flow.deliver(all.stream().map(Sample.Queued::toFlowFile).toList()))
                .isEmpty();

        // Only its tombstone keeps out the late row 9.
        assertThat(hive.run(ITEM))
                .containsExactlyInAnyOrder(
                        "1\ts\t2024-02-29\tadded\tNULL", "2\tm\tNULL\tadded\tNULL", "4\tm\tNULL\t茶\t0000-00-00");
        assertThat(hive.run("SELECT n FROM sample.bag")).containsExactlyInAnyOrder("1", "2");
        assertThat(hive.run("SELECT id, n FROM sample.parts; SELECT id, n FROM sample.mine"))
                .containsExactly("1\t2", "1\t2");
    }

    private void assertCaptureResumes(MockFlow flow, MySqlServer source, Sample sample)
            throws IOException, SQLException {
        flow.capture.runUntil(() -> !copies(flow).isEmpty());
        assertThat(flow.deliver(Sample.captured(flow, source))).isEmpty();

        assertThat(copies(flow)).singleElement().asString().endsWith("Copying sample.part_1.");
        assertThat(flow.capture.state()).containsEntry("epoch", sample.capture().get("epoch"));
        assertThat(hive.run(ITEM))
                .containsExactlyInAnyOrder(
                        "1\tm\t2024-02-29\tadded\tNULL",
                        "2\tm\tNULL\tadded\tNULL",
                        "4\tm\tNULL\t茶\t0000-00-00",
                        "5\ts\tNULL\tadded\tNULL");
        assertThat(hive.run("SELECT n FROM sample.bag")).containsExactlyInAnyOrder("1", "2", "3");
        assertThat(hive.run("SELECT n FROM sample.parts; SELECT n FROM sample.mine"))
                .containsExactly("2", "3");
        assertThat(hive.run("SELECT n FROM sample.visit_changes")).containsExactlyInAnyOrder("1", "2", "3");
        // Without the stored progress each chain would have a gap, and the counts would start again, as those of the
        // copied part_1 do.
        assertThat(flow.tables("source_table, state, total_copied, total_inserted, total_updated, total_deleted"))
                .containsExactlyInAnyOrder(
                        "item\tstreaming\t3\t3\t2\t2",
                        "bag\tstreaming\t3\t1\t0\t1",
                        "part_1\tstreaming\t1\t0\t0\t0",
                        "mine\tstreaming\t1\t0\t2\t0",
                        "visit\tstreaming\t1\t0\t2\t0",
                        "odd\tfailed\tNULL\tNULL\tNULL\tNULL");
    }

    private static List<String> copies(MockFlow flow) {
        return flow.capture.runner.getLogger().getInfoMessages().stream()
                .map(message -> message.getMsg())
                .filter(message -> message.contains("Copying "))
                .toList();
    }
}
