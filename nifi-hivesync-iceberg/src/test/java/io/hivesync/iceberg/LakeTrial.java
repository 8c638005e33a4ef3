package io.hivesync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.hivesync.format.AvroCodec;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.testing.LakeContract;
import io.hivesync.iceberg.testing.RestLake;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchApplier;
import io.hivesync.order.BatchChain;
import io.hivesync.order.Cutter;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.ManualClock;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A flow into a catalog of its own, whose source the test plays. */
abstract class LakeTrial {
    static final Duration RETENTION = LakeContract.RETENTION;
    static final TableDefinition KEYED = TableDefinition.of(
            List.of(Column.of(1, "id", ColumnType.INT), Column.of(2, "label", ColumnType.TEXT)), List.of(0));

    final ManualClock clock = new ManualClock();
    Path folder;
    RestLake catalog;
    Lake lake;
    IcebergTables writer;
    BatchApplier applier;
    long sourceTime;

    private final Cutter cutter = new Cutter();
    private long number;

    IcebergTables newWriter(int format) {
        return LakeContract.newWriter(lake, "flow", "hivesync", format, clock);
    }

    /** Returns properties for the catalog beside its folder. */
    Map<String, String> catalogProperties() {
        return Map.of();
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        this.folder = folder;
        Map<String, String> properties = new HashMap<>(catalogProperties());
        properties.put("warehouse", folder.toUri().toString());
        catalog = new RestLake(folder, properties);
        lake = catalog.connect();
        useFormat(2);
    }

    void useFormat(int format) throws StoreException {
        writer = newWriter(format);
        applier = Appliers.of(writer, Appliers.FORBIDDEN);
    }

    @AfterEach
    void stop() throws Exception {
        lake.close();
        catalog.close();
    }

    BatchChain chain(String table, TableDefinition shape) {
        BatchChain chain = BatchChain.ofEmpty(new TableId("source", new TableName("db", table), transaction()), shape);
        chain.announce();
        return chain;
    }

    Sequence transaction() {
        return new Sequence(1, ++number, 0);
    }

    List<Batch> deliver(BatchChain... chains) {
        long delivery = ++number;
        return cutter.cut(
                List.of(chains),
                transaction(),
                () -> Stream.of(chains)
                        .flatMap(chain -> chain.drain(delivery, sourceTime).stream())
                        .toList());
    }

    void apply(List<Batch> batches) throws StoreException {
        assertThat(applier.apply(List.copyOf(Lists.transform(batches, LakeTrial::throughFlowFile)), Instant.EPOCH))
                .isEmpty();
    }

    /** Rows that have been in a FlowFile are written from their bytes. */
    private static Batch throughFlowFile(Batch batch) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        return Uncheck.get(() -> new AvroCodec().decode(new AvroCodec().encode(batch, content), content.toByteArray()));
    }

    void send(BatchChain... chains) throws StoreException {
        apply(deliver(chains));
    }

    void insert(BatchChain chain, Row... rows) throws StoreException {
        Sequence transaction = transaction();
        Stream.of(rows).forEach(row -> chain.insert(transaction, row));
        send(chain);
    }

    void runUpkeep() throws StoreException, IOException {
        for (Destination.Upkeep upkeep : writer.upkeep()) {
            upkeep.task().run();
        }
    }

    List<String> rows(String table, String... columns) {
        return RestLake.rowsOf(IcebergGenerics.read(catalog.table("db", table)), columns);
    }
}
