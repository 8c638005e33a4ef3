package io.hivesync.lake.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import io.hivesync.columns.LateRows;
import io.hivesync.columns.LogHistory;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.lake.layout.LakeColumns;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableState;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.Location;
import io.hivesync.store.LogId;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.store.LogStore;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** A flow's change logs in a lake, each with a partition for every hour of commit time. */
public final class LakeLogs implements LogStore {
    private static final String ORIGIN = "hivesync.log.source";
    private static final String LOG = "hivesync.log";
    private static final int NAME_DIGITS = 8;

    private final LakeFlow flow;
    private final Map<LogId, LakeTable> known = new ConcurrentHashMap<>();

    public LakeLogs(LakeFlow flow) {
        this.flow = flow;
    }

    @Override
    public boolean prepare(LogId id, List<Batch> batches, LogScope scope) throws StoreException {
        if (id.target().existing()) {
            throw flow.refusalOfExisting(id.target());
        }
        boolean isNew = find(id).isEmpty();
        if (isNew) {
            LakeColumns columns = new LakeColumns(flow.format().naming());
            String format = flow.format().label().toLowerCase(Locale.ROOT);
            Map<String, String> properties = new TreeMap<>(
                    TableProperties.of(flow.name(), ZoneOffset.UTC, Map.of(LOG, format, ORIGIN, id.origin())));
            properties.putAll(columns.toProperties());
            TableShape shape =
                    LogSchema.of(batches.get(0).definition(), columns).shape();
            known.put(id, flow.format().create(nameOf(id), TableUse.LOG, shape, properties));
        }
        Set<TableDefinition> shapes =
                batches.stream().map(Batch::definition).collect(Collectors.toCollection(LinkedHashSet::new));
        LakeTable table = tableOf(id);
        if (!shapes.stream().allMatch(new LogSchema(table.seen())::takes)
                || !batches.stream()
                        .allMatch(LogHistory.of(table.name(), table.seen().properties())::knows)) {
            change(id, draft -> {
                for (TableDefinition shape : shapes) {
                    extend(draft, shape);
                }
                draft.setProperties(
                        LogHistory.of(table.name(), draft.properties())
                                .with(batches)
                                .toProperties(),
                        Set.of());
                return true;
            });
        }
        return isNew;
    }

    private static void extend(TableDraft draft, TableDefinition shape) throws StoreException, IOException {
        TableState before = draft.frozen();
        LogSchema schema = new LogSchema(before);
        if (!schema.takes(shape)
                && draft.reshape(schema.extendedFor(shape, draft.lastColumnId()).shape())) {
            draft.replaceAll(rows -> {
                for (RowFile file : before.files()) {
                    file.readLive(draft.schema(), (row, position) -> rows.accept(row));
                }
            });
        }
    }

    private Optional<LakeTable> find(LogId id) throws StoreException {
        if (!known.containsKey(id)) {
            Optional<LakeTable> found = flow.format().find(nameOf(id));
            if (found.isPresent()) {
                found.get().recover();
                known.put(id, found.get());
            }
        }
        return Optional.ofNullable(known.get(id));
    }

    /** If two source tables have one target, the later one gets a suffix. */
    HiveName nameOf(LogId id) throws StoreException {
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
        Optional<LakeTable> table = flow.format().find(name);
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
        return find(id).orElseThrow(flow::tableHasGone);
    }

    private <T> T change(LogId id, LakeTable.Change<T> change) throws StoreException {
        LakeTable table = tableOf(id);
        try {
            T result = table.change(change);
            table.attend();
            return result;
        } catch (StoreException e) {
            known.remove(id);
            throw e;
        }
    }

    @Override
    public Optional<Location> locate(LogId id) {
        return Optional.ofNullable(known.get(id)).map(table -> new Location(table.name(), false, Optional.empty()));
    }

    @Override
    public Optional<LogPeriod> period(LogId id) {
        return Optional.of(LogPeriod.UTC_HOUR);
    }

    @Override
    public boolean holdsAll(LogId id, List<LogRow> rows) throws StoreException {
        return change(id, draft -> missingOf(rows, draft).isEmpty());
    }

    @Override
    public void append(LogId id, List<LogRow> rows) throws StoreException {
        HiveName name = tableOf(id).name();
        change(id, draft -> {
            Collection<LogRow> missing = missingOf(rows, draft);
            if (!missing.isEmpty()) {
                LogSchema schema = new LogSchema(draft);
                LateRows late = new LateRows(LogHistory.of(name, draft.properties()));
                draft.append(sink -> missing.forEach(row -> sink.accept(schema.encode(late.withoutExcluded(row)))));
            }
            return true;
        });
    }

    private Collection<LogRow> missingOf(List<LogRow> rows, TableState table) throws StoreException, IOException {
        Map<List<?>, LogRow> missing = new LinkedHashMap<>();
        rows.forEach(row ->
                missing.put(List.of(row.generation().origin(), row.sequence().toString(), row.key()), row));
        Schema identity = new Schema(
                LogSchema.IDENTITY.stream().map(table.schema()::findField).toList());
        Expression candidates = Expressions.and(
                between(
                        Names.SEQUENCE,
                        rows.stream().map(row -> row.sequence().toString()).toList()),
                keysOf(rows, new LogSchema(table)));
        for (RowFile file : table.files(candidates)) {
            file.readLive(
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
                schema.placeOf(schema.namesOf(shape).get(place), shape.columns().get(place))
                        .orElseThrow()
                        .name(),
                rows.stream()
                        .map(row -> ((Number) requireNonNull(row.row().get(place))).longValue())
                        .toList());
    }

    /** A lake lists a partition as soon as it has rows, so there is nothing to mark. */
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
