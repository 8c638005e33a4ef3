package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.hivesync.format.AvroCodec;
import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchApplier;
import io.hivesync.order.BatchChain;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.status.Zones;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table whose batches are made by hand, to drive a sink on a real Hive with no source. */
public final class MadeUpTable {
    private static final AtomicLong NUMBERS = new AtomicLong(System.currentTimeMillis());

    public final String database = "made_" + NUMBERS.incrementAndGet();
    public final String housekeeping = "ledger_" + database;

    /** Every statement that the sinks have sent. */
    public final List<String> statements = new CopyOnWriteArrayList<>();

    public final List<String> warnings = new CopyOnWriteArrayList<>();

    private final HiveServer hive;
    private BatchChain chain;
    private Predicate<String> refused = sql -> false;
    private String forbidden = "";
    private long transaction;
    private long number;

    /** The first column is the key. */
    public MadeUpTable(HiveServer hive, Column... columns) throws IOException, SQLException {
        // Hive refuses a test's request to compact while it has one of its own.
        hive.run("CREATE DATABASE " + database + " WITH DBPROPERTIES ('no_auto_compaction'='true')");
        this.hive = hive;
        this.chain = BatchChain.ofEmpty(
                new TableId("source", new TableName(database, "t"), nextTransaction()),
                TableDefinition.of(List.of(columns), List.of(0)));
    }

    public static Column added(int id, String name, ColumnType type, String initial) {
        return new Column(id, name, type, 0, 0, "", initial);
    }

    private Sequence nextTransaction() {
        return new Sequence(1, ++transaction, 0);
    }

    private Batch drain() {
        return chain.drain(++number, 0).orElseThrow();
    }

    public Batch write(Row... rows) {
        Sequence sequence = nextTransaction();
        Stream.of(rows).forEach(row -> chain.insert(sequence, row));
        return drain();
    }

    public Batch delete(Row... rows) {
        Sequence sequence = nextTransaction();
        Stream.of(rows).forEach(row -> chain.delete(sequence, row));
        return drain();
    }

    /** The column with the id 1 stays the key. */
    public Batch alter(Column... columns) {
        int key = Stream.of(columns).map(Column::id).toList().indexOf(1);
        chain.reshape(new TableDefinition(chain.definition().version() + 1, List.of(columns), List.of(key), false, ""));
        return drain();
    }

    /** Spreads the rows over so many buckets, which takes a rebuild. */
    public Batch bucket(int buckets) {
        TableDefinition old = chain.definition();
        chain.reshape(new TableDefinition(
                old.version() + 1, old.columns(), old.key(), false, "", new Placement(List.of(), buckets, 0), 0));
        return drain();
    }

    /** Returns the whole of a new copy of the table, whose first column is the key. */
    public Batch copy(List<Column> columns, Row... rows) {
        TableId id = new TableId("source", chain.state().naming(), chain.nextCopy(nextTransaction()));
        chain = BatchChain.ofCopied(id, TableDefinition.of(columns, List.of(0)));
        Stream.of(rows).forEach(chain::copied);
        chain.endCopy();
        return drain();
    }

    public Batch rename(String name) {
        return rename(new TableName(database, name));
    }

    public Batch rename(TableName name) {
        chain.rename(new Naming(name, nextTransaction()));
        return drain();
    }

    /** Has the sinks lose their connection at such statements. */
    public void refuse(Predicate<String> which) {
        refused = which;
    }

    /** Has Hive refuse a SET of this name, as a site may. */
    public void forbid(String setting) {
        forbidden = setting;
    }

    public HiveName name() {
        return new HiveName(database, "t");
    }

    /** On the path that the tests run with. */
    public BatchApplier newSink() throws StoreException, IOException {
        return newSink(Sinks.warehouse(hive, Mirror.USUAL_PATH));
    }

    /** Takes null for the SQL path. */
    public BatchApplier newSink(Warehouse warehouse) throws StoreException {
        return newSink(warehouse, null);
    }

    public BatchApplier newSink(Warehouse warehouse, StagingDirectory staging) throws StoreException {
        return Appliers.of(
                Sinks.destination(
                        this::connect,
                        new SinkSettings(
                                "flow",
                                housekeeping,
                                new Zones(ZoneOffset.UTC, false),
                                warehouse,
                                staging,
                                new AvroCodec()),
                        warnings::add),
                (life, after, reason) -> {
                    throw new AssertionError("A copy was asked for: " + reason);
                });
    }

    private Connection connect() throws SQLException {
        return WatchedConnections.watch(Sinks.connections(hive).get(), (statement, sql) -> {
            statements.add(sql);
            if (sql.startsWith("SET " + forbidden + "=")) {
                throw new SQLException("Error while processing statement: Cannot modify " + forbidden + " at runtime.");
            }
            if (refused.test(sql)) {
                throw new SQLException("Connection lost");
            }
        });
    }

    public static void apply(BatchApplier sink, Batch... batches) throws StoreException {
        assertThat(sink.apply(List.of(batches), Instant.now())).isEmpty();
    }

    public List<String> hive(String script) throws IOException, SQLException {
        return hive.run("USE " + database + ";" + script);
    }

    public List<String> columns(String table) throws IOException, SQLException {
        return hive("DESCRIBE " + table).stream()
                .map(row -> row.split("\t"))
                .map(row -> row[0].strip() + " " + row[1].strip())
                .toList();
    }

    public boolean wasRebuilt() {
        return statements.stream().anyMatch(sql -> sql.contains("_draft_"));
    }

    /** Selects from the one table that keeps dropped columns. */
    public List<String> archived(String columns) throws IOException, SQLException {
        String archive = Iterables.getOnlyElement(
                Iterables.filter(hive.run("SHOW TABLES IN " + housekeeping), name -> name.startsWith("dropped_")));
        return hive.run("SELECT " + columns + " FROM " + housekeeping + "." + archive);
    }
}
