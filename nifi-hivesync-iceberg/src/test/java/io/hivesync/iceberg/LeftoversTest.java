package io.hivesync.iceberg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hivesync.iceberg.testing.CleanupHost;
import io.hivesync.iceberg.testing.RestLake;
import io.hivesync.leftover.Cleanup;
import io.hivesync.leftover.LeftoverChecks;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Coverage;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Naming;
import io.hivesync.model.Phase;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.order.BatchChain;
import io.hivesync.status.ProgressRecorder;
import io.hivesync.status.Zones;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of dropped and excluded columns, as Iceberg's reader and the bytes of all files show it. */
class LeftoversTest extends LakeTrial {
    private static final String SECRET = "zqsecret";
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final Column NAME = Column.of(2, "name", ColumnType.TEXT);
    private static final Column SSN = Column.of(3, "Ssn", ColumnType.TEXT);
    private static final Column BORN = Column.of(4, "born", ColumnType.DATE);
    private static final TableDefinition PEOPLE = shape(1, ID, NAME, SSN, BORN);

    private final CleanupHost host = new CleanupHost();

    @Override
    Map<String, String> catalogProperties() {
        return Map.of(
                "table-override.write.parquet.compression-codec", "uncompressed",
                "table-override.write.manifest.compression-codec", "uncompressed");
    }

    @BeforeEach
    void setClock() {
        clock.advance(Duration.between(clock.now(), Instant.now().plusSeconds(600)));
    }

    private static TableDefinition shape(int version, Column... columns) {
        return new TableDefinition(version, List.of(columns), List.of(0), false, "");
    }

    private Cleanup newCleanup(Optional<Duration> retention) {
        return new Cleanup(writer.madeTables(), retention, host, clock);
    }

    private void run(Cleanup cleanup, Duration... pauses) throws Exception {
        cleanup.upkeep().task().run();
        for (Duration pause : pauses) {
            clock.advance(pause);
            cleanup.upkeep().task().run();
        }
        assertThat(host.warnings).isEmpty();
        assertThat(host.messages).noneMatch(message -> message.contains(SECRET));
    }

    private String listedByVerify() {
        return new LeftoverChecks(writer.madeTables())
                .of(host.exclusions())
                .get(0)
                .explanation();
    }

    private List<String> filesWith(String text) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> Uncheck.get(() -> Files.readString(file, ISO_8859_1))
                            .contains(text))
                    .map(file -> folder.relativize(file).toString())
                    .toList();
        }
    }

    private List<String> aside(String prefix, String... columns) {
        String name =
                Iterables.getOnlyElement(Iterables.filter(catalog.tablesIn("hivesync"), one -> one.startsWith(prefix)));
        return RestLake.rowsOf(IcebergGenerics.read(catalog.table("hivesync", name)), columns);
    }

    @Test
    void aDroppedColumnAndADroppedTableAreKeptUntilTheRetentionIsOver() throws Exception {
        BatchChain people = chain("people", PEOPLE);
        BatchChain former = chain("former", KEYED);
        insert(people, Row.of(1, "Ann", SECRET, "0000-07-17"), Row.of(2, "Bea", null, null));
        insert(former, Row.of(1, SECRET));
        people.reshape(shape(2, ID, NAME));
        former.drop();
        send(people, former);
        Cleanup cleanup = newCleanup(Optional.of(Duration.ofDays(1)));

        run(cleanup, Duration.ofHours(23));
        assertThat(aside("dropped_db_people", "id", "ssn", "_hs_rescued"))
                .containsExactly("1 zqsecret {born=0000-07-17}");
        assertThat(aside("db_former", "label")).containsExactly(SECRET);

        run(cleanup, Duration.ofHours(2));
        assertThat(catalog.tablesIn("hivesync")).containsExactly("progress");
        assertThat(filesWith(SECRET)).allMatch(file -> file.contains("people"));
        assertThat(rows("people", "name")).containsExactly("Ann", "Bea");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anExcludedColumnLeavesEveryFileAlsoIfARestartComesBetween(int format) throws Exception {
        useFormat(format);
        BatchChain people = chain("people", PEOPLE);
        BatchChain former = chain("former", PEOPLE);
        BatchChain other = chain("other", KEYED);
        sourceTime = clock.now().toEpochMilli();
        insert(people, Row.of(1, "Ann", SECRET, null), Row.of(2, "Bea", SECRET, null), Row.of(3, "Cat", null, null));
        insert(former, Row.of(1, "Dee", SECRET, "0000-07-17"));
        insert(other, Row.of(1, "a"));
        sourceTime += Duration.ofDays(1).toMillis();
        people.delete(transaction(), Row.of(2, "Bea", SECRET, null));
        send(people);
        people.reshape(shape(2, ID, NAME, BORN));
        former.drop();
        other.insert(transaction(), Row.of(2, "b"));
        send(people, former, other);
        assertThat(catalog.table("db", "people").refs()).hasSize(2);
        assertThat(filesWith(SECRET))
                .anyMatch(file -> file.endsWith(".parquet"))
                .anyMatch(file -> file.endsWith(".avro"));

        host.exclude(Map.of(), "ssn");
        assertThat(listedByVerify())
                .contains("db.people [ssn]", "db_former", "dropped_db_people")
                .doesNotContain("other");
        run(newCleanup(Optional.empty()));
        assertThat(listedByVerify()).contains("db.people");
        run(newCleanup(Optional.empty()), RETENTION, Duration.ofDays(4));

        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(listedByVerify()).startsWith("No table");
        assertThat(rows("people", "id", "name")).containsExactlyInAnyOrder("1 Ann", "3 Cat");
        assertThat(aside("db_former", "name", "ssn", "_hs_rescued")).containsExactly("Dee null {born=0000-07-17}");
        assertThat(catalog.table("db", "other").refs()).hasSize(2);
    }

    @Test
    void whatANewCopyHasReplacedGoesOnceTheRunningQueriesHaveHadTheirTime() throws Exception {
        BatchChain old = chain("people", PEOPLE);
        insert(old, Row.of(1, "Ann", SECRET, null));
        Table running = catalog.table("db", "people");
        host.exclude(
                Map.of(
                        Exclusions.keyOf(new TableName("db", "people")),
                        new Exclusions.Sent(old.id().created(), List.of("ssn"), List.of())),
                "ssn");
        BatchChain copy = BatchChain.ofCopied(
                new TableId("source", old.id().first(), old.nextCopy(transaction())),
                new TableDefinition(
                        1, List.of(ID, NAME, BORN), List.of(0), false, "", Placement.NONE, 0, List.of("ssn")));
        copy.copied(Row.of(1, "Ann", null));
        send(copy);
        Cleanup cleanup = newCleanup(Optional.empty());
        run(cleanup);
        assertThat(rows("people", "ssn")).containsExactly(SECRET);

        copy.endCopy();
        send(copy);
        run(cleanup, Duration.ofMinutes(1));
        assertThat(RestLake.rowsOf(IcebergGenerics.read(running), "ssn")).containsExactly(SECRET);

        run(cleanup, RETENTION);
        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows("people", "name")).containsExactly("Ann");
    }

    private static TableId idOf(String table, Target target, Sequence created) {
        return new TableId("source", new Naming(new TableName("db", table), target, Sequence.NONE), created);
    }

    private Batch logged(TableId generation, TableDefinition shape, Row row, String old) {
        Sequence sequence = transaction();
        LogEntry entry = new LogEntry(LogEntry.Kind.UPDATE, sourceTime, old, "");
        Coverage coverage = new Coverage(0, sequence.transaction(), sequence, Sequence.NONE, Phase.STREAMING, 0);
        return new Batch(generation, generation.first(), shape, coverage, List.of(Change.logged(sequence, row, entry)));
    }

    private void log(Batch batch) throws StoreException {
        LogStore logs = writer.logs();
        LogId log = LogId.of(batch.table());
        logs.prepare(log, List.of(batch), LogScope.USUAL);
        logs.append(log, List.of(LogRow.of(batch, batch.changes().get(0))));
        new ProgressRecorder(writer.ledger(), new Zones(ZoneOffset.UTC, false), any -> logs.locate(log))
                .record(List.of(Progress.none(batch.table()).with(batch)));
    }

    @Test
    void aLogKeepsItsHistoryWithoutTheColumnUnderAnyName() throws Exception {
        Target target = new Target.Log(new TableName("db", "changes"), Target.Mode.ORC_LOG, false, false);
        TableId first = idOf("people", target, Sequence.NONE);
        TableDefinition renamed = shape(2, ID, NAME, Column.of(3, "tax", ColumnType.TEXT), BORN);
        log(logged(first, PEOPLE, Row.of(1, "Ann", SECRET, "0000-07-17"), "{\"Ssn\":\"zqsecret\",\"name\":\"a\"}"));
        log(logged(first, renamed, Row.of(1, "Bea", SECRET, "0000-00-00"), "{\"tax\":\"zqsecret\"}"));
        Batch late = logged(first, renamed, Row.of(1, "Cat", SECRET, null), "{}");
        host.exclude(Map.of(), "tax", "born");
        Cleanup cleanup = newCleanup(Optional.empty());
        run(cleanup, RETENTION);
        assertThat(filesWith(SECRET))
                .as("while the newest shape has the column")
                .isNotEmpty();

        TableDefinition ruled = new TableDefinition(
                1, List.of(ID, NAME), List.of(0), false, "", Placement.NONE, 0, List.of("tax", "born"));
        log(logged(idOf("people", target, transaction()), ruled, Row.of(1, "Dee"), "{}"));
        run(cleanup, RETENTION, RETENTION);
        log(late);

        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows("changes", "name", "_hs_old", "_hs_rescued", "_hs_key"))
                .containsExactlyInAnyOrder(
                        "Ann {\"name\":\"a\"} null 1:", "Bea {} null 1:", "Cat {} null 1:", "Dee {} null 1:");
    }

    @Test
    void shardsKeepAColumnWhileOneOfThemHasIt() throws Exception {
        Target target = new Target.Shards(new TableName("db", "all"));
        List<BatchChain> shards = Stream.of("a", "b")
                .map(name -> BatchChain.ofEmpty(idOf(name, target, transaction()), PEOPLE))
                .toList();
        insert(shards.get(0), Row.of(1, "Ann", SECRET, null));
        insert(shards.get(1), Row.of(2, "Bea", SECRET, null));
        host.exclude(new Exclusions.Tables("db", "a"), Map.of(), "ssn");
        Cleanup cleanup = newCleanup(Optional.empty());
        run(cleanup, RETENTION);
        assertThat(rows("all", "ssn")).containsExactly(SECRET, SECRET);

        shards.get(0).drop();
        send(shards.get(0));
        host.exclude(Map.of(), "ssn");
        run(cleanup, RETENTION);

        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows("all", "name", "ssn")).containsExactly("Bea null");
        assertThat(aside("dropped_db_all", "name", "ssn")).containsExactly("Ann null");
    }
}
