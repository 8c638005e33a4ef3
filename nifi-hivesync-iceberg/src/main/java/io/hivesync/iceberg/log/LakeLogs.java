package io.hivesync.iceberg.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import io.hivesync.columns.LateRows;
import io.hivesync.columns.LogHistory;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.iceberg.catalog.LakeTable;
import io.hivesync.iceberg.files.RowWriter;
import io.hivesync.iceberg.layout.LakeLayout;
import io.hivesync.iceberg.ledger.LakeFlow;
import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.Location;
import io.hivesync.store.LogId;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A flow's change logs in Iceberg, each with a hidden partition for every hour of commit time. */
public final class LakeLogs implements LogStore {
    private static final String ORIGIN = "hivesync.log.source";
    private static final String LOG = "hivesync.log";
    private static final int NAME_DIGITS = 8;
    private static final Duration PERIOD = Duration.ofHours(1);

    private final LakeFlow flow;
    private final Map<LogId, LakeTable> known = new ConcurrentHashMap<>();

    public LakeLogs(LakeFlow flow) {
        this.flow = flow;
    }

    @Override
    public boolean prepare(LogId id, List<Batch> batches, LogScope scope) throws StoreException {
        if (id.target().existing()) {
            throw LakeFlow.refusalOfExisting(id.target());
        }
        boolean isNew = find(id).isEmpty();
        if (isNew) {
            Schema schema = LogSchema.of(batches.get(0).definition());
            Map<String, String> properties = new TreeMap<>(
                    TableProperties.of(flow.name(), ZoneOffset.UTC, Map.of(LOG, "iceberg", ORIGIN, id.origin())));
            properties.putAll(LakeFlow.WHOLE_SEQUENCES);
            known.put(
                    id,
                    flow.create(
                            nameOf(id),
                            schema,
                            PartitionSpec.builderFor(schema)
                                    .hour(LogSchema.TIME)
                                    .build(),
                            properties));
        }
        Set<TableDefinition> shapes =
                batches.stream().map(Batch::definition).collect(Collectors.toCollection(LinkedHashSet::new));
        LakeTable table = tableOf(id);
        if (!shapes.stream().allMatch(new LogSchema(table.seen().schema())::takes)
                || !batches.stream()
                        .allMatch(LogHistory.of(table.name(), table.seen().properties())::knows)) {
            change(id, draft -> {
                shapes.forEach(shape -> new LogSchema(draft.table().schema()).extend(draft.table(), shape));
                UpdateProperties update = draft.table().updateProperties();
                LogHistory.of(table.name(), draft.table().properties())
                        .with(batches)
                        .toProperties()
                        .forEach(update::set);
                update.commit();
                return true;
            });
        }
        return isNew;
    }

    private Optional<LakeTable> find(LogId id) throws StoreException {
        if (!known.containsKey(id)) {
            flow.lake().find(nameOf(id)).ifPresent(table -> known.put(id, table));
        }
        return Optional.ofNullable(known.get(id));
    }

    /** If two source tables have one target, the later one gets a suffix. */
    private HiveName nameOf(LogId id) throws StoreException {
        TableName target = id.target().table();
        HiveName plain = HiveName.of(target);
        HiveName suffixed = HiveName.of(
                new TableName(target.database(), target.table() + "_" + Digests.hex(id.origin(), NAME_DIGITS)));
        if (originOf(suffixed).isPresent()) {
            return suffixed;
        }
        return originOf(plain)
                        .filter(other -> !other.isEmpty() && !id.origin().isEmpty() && !other.equals(id.origin()))
                        .isPresent()
                ? suffixed
                : plain;
    }

    /** Returns nothing if no table has the name, and refuses one that is no log of this flow. */
    private Optional<String> originOf(HiveName name) throws StoreException {
        Optional<LakeTable> table = flow.lake().find(name);
        if (table.isEmpty()) {
            return Optional.empty();
        }
        Function<String, StoreException> taken = why -> StoreException.permanent(
                "The table " + name + " " + why
                        + ", so it is left alone. Give the log another name with Table Prefix, Target Database or Table Rules.");
        TableProperties stored = new TableProperties(name, table.get().seen().properties());
        if (!stored.areOf(flow.name(), taken) || stored.get(LOG).isEmpty()) {
            throw taken.apply("is no change log that HiveSync has made");
        }
        return Optional.of(stored.get(ORIGIN));
    }

    private LakeTable tableOf(LogId id) throws StoreException {
        return find(id).orElseThrow(() -> StoreException.retryable("Its Iceberg table has gone."));
    }

    private <T> T change(LogId id, LakeTable.Change<T> change) throws StoreException {
        LakeTable table = tableOf(id);
        try {
            T result = table.change(change);
            flow.written().accept(table);
            return result;
        } catch (StoreException e) {
            known.remove(id);
            throw e;
        }
    }

    @Override
    public Optional<Location> locate(LogId id) {
        return Optional.ofNullable(known.get(id))
                .map(table -> new Location(table.name(), false, Optional.empty(), Optional.empty()));
    }

    @Override
    public Optional<Duration> period(LogId id) {
        return Optional.of(PERIOD);
    }

    @Override
    public boolean holdsAll(LogId id, List<LogRow> rows) throws StoreException {
        return change(id, draft -> missingOf(rows, draft.table()).isEmpty());
    }

    @Override
    public void append(LogId id, List<LogRow> rows) throws StoreException {
        HiveName name = tableOf(id).name();
        change(id, draft -> {
            Collection<LogRow> missing = missingOf(rows, draft.table());
            if (!missing.isEmpty()) {
                LogSchema schema = new LogSchema(draft.table().schema());
                LateRows late = new LateRows(LogHistory.of(name, draft.table().properties()));
                AppendFiles append = draft.table().newAppend();
                try (RowWriter writer = new RowWriter(draft)) {
                    missing.forEach(row -> writer.write(schema.encode(late.withoutExcluded(row))));
                    writer.finish().forEach(append::appendFile);
                }
                append.commit();
            }
            return true;
        });
    }

    private Collection<LogRow> missingOf(List<LogRow> rows, Table table) throws StoreException, IOException {
        Map<List<?>, LogRow> missing = new LinkedHashMap<>();
        rows.forEach(row ->
                missing.put(List.of(row.generation().origin(), row.sequence().toString(), row.key()), row));
        Schema identity = new Schema(Stream.of(LogSchema.SOURCE, Names.SEQUENCE, Names.KEY)
                .map(table.schema()::findField)
                .toList());
        Expression candidates = Expressions.and(
                between(
                        Names.SEQUENCE,
                        rows.stream().map(row -> row.sequence().toString()).toList()),
                keysOf(rows, new LogSchema(table.schema())));
        for (FileScanTask file : flow.scans().plan(table, candidates)) {
            flow.scans()
                    .readLive(
                            table,
                            file,
                            identity,
                            (row, position) -> missing.remove(Arrays.asList(
                                    row.get(0, String.class), row.get(1, String.class), row.get(2, String.class))));
        }
        return missing.values();
    }

    private static <T extends Comparable<T>> Expression between(String column, List<T> values) {
        return Expressions.and(
                Expressions.greaterThanOrEqual(column, Collections.min(values)),
                Expressions.lessThanOrEqual(column, Collections.max(values)));
    }

    /** The rows of a copy share their sequence, so only their keys keep each round from reading all of it again. */
    private static Expression keysOf(List<LogRow> rows, LogSchema schema) {
        TableDefinition shape = rows.get(0).shape();
        if (!shape.hasKey()
                || !shape.keyColumns().get(0).holdsIntegers()
                || !rows.stream().allMatch(row -> row.shape().equals(shape))) {
            return Expressions.alwaysTrue();
        }
        int place = shape.key().get(0);
        return between(
                schema.placeOf(
                                LakeLayout.namesOf(shape).get(place),
                                shape.columns().get(place))
                        .orElseThrow()
                        .name(),
                rows.stream()
                        .map(row -> ((Number) requireNonNull(row.row().get(place))).longValue())
                        .toList());
    }

    /** Iceberg lists a partition as soon as it has rows, so there is nothing to mark. */
    @Override
    public Optional<ClosedPartition> commit(LogId id, OpenPartitions.Partition partition) throws StoreException {
        OffsetDateTime start = partition.start().atOffset(ZoneOffset.UTC);
        Map<String, String> values = ImmutableMap.of(
                "dt",
                start.toLocalDate().toString(),
                "hr",
                Strings.padStart(Integer.toString(start.getHour()), 2, '0'));
        return find(id).map(table ->
                new ClosedPartition(table.name(), values, table.seen().location(), partition.end()));
    }
}
