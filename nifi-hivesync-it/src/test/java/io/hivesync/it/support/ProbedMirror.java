package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.TableId;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.sandbox.oracle.Verdict;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Capture on the real source and a sink on the real Hive, with no NiFi between them. */
public final class ProbedMirror implements AutoCloseable {
    public final Probe probe;
    public final String database;
    public final List<String> repairs = new CopyOnWriteArrayList<>();
    private final MySqlServer source;
    private final HiveServer hive;
    private final Random random = new Random(6);
    private BatchApplier sink;
    private int applied;

    public ProbedMirror(MySqlServer source, HiveServer hive, WritePath path) throws Exception {
        this.source = source;
        this.hive = hive;
        this.probe = new Probe(source, 1 << 20);
        this.database = probe.database;
        hive.prepareHousekeeping(housekeeping());
        switchTo(path);
    }

    public void switchTo(WritePath path) throws Exception {
        Destination store =
                Sinks.destination(Sinks.connections(hive), housekeeping(), Sinks.warehouse(hive, path), warning -> {
                    throw new AssertionError(warning);
                });
        sink = Appliers.of(store, (life, after, reason) -> {
            repairs.add(life.naming().name().table());
            probe.repairs.merge(life.table().key(), after, Math::max);
        });
    }

    public String housekeeping() {
        return "ledger_" + database;
    }

    /** Sets the table rules, in which {@code @} stands for the source database. */
    public void rules(String yaml) {
        probe.rules(yaml.replace("@", database));
    }

    /** Runs the script, and applies all that comes of it in one shuffled round, and then any repair. */
    public void run(String script) throws Exception {
        probe.run(script);
        do {
            probe.catchUp();
            probe.takeUntil(() -> !awaitsRepair());
            probe.catchUp();
            List<Batch> round = new ArrayList<>(probe.batches.subList(applied, probe.batches.size()));
            Collections.shuffle(round, random);
            applied = probe.batches.size();
            assertThat(apply(round)).isEmpty();
        } while (awaitsRepair());
    }

    private boolean awaitsRepair() {
        return StateCodec.decode(probe.state()).orElseThrow().tables().stream()
                .map(CaptureState.Table::generation)
                .anyMatch(life -> life != null
                        && probe.repairs.getOrDefault(life.id().key(), 0L)
                                > life.chain().copiedAfter());
    }

    public Map<TableId, StoreException> apply(List<Batch> batches) throws StoreException {
        return sink.apply(batches, Instant.now());
    }

    public void sweep() throws StoreException {
        sink.beginSweep().run();
    }

    public List<String> hive(String script) throws IOException, SQLException {
        return hive.run("USE " + database + ";" + script);
    }

    /** The source's rows as Hive prints them. */
    public List<String> source(String query) throws IOException, SQLException {
        return Sources.select(source, query.replace("@", database)).stream()
                .map(row -> row.stream()
                        .map(value -> Objects.toString(value, "NULL"))
                        .collect(Collectors.joining("\t")))
                .toList();
    }

    public void assertEqual() throws IOException, SQLException {
        Verdict verdict = Oracle.compare(source, hive, database);
        assertThat(verdict.differences()).isEmpty();
        assertThat(verdict.rows()).isPositive();
    }

    @Override
    public void close() {
        probe.close();
    }
}
