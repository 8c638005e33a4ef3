package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import io.hivesync.columns.KeptColumns;
import io.hivesync.columns.ShardRows;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.store.MergePlan;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the rows that some changes, taken in the source's order, give a table that keeps its past. It passes over a change that is
 * no newer than its row, so changes may come again, also to a table that is further on.
 */
final class Versions {
    /**
     * A copy that was in progress.
     *
     * @param time in epoch milliseconds
     */
    record Copy(Sequence sequence, long time) {}

    /**
     * One change of a batch.
     *
     * @param copy null if the table had been copied whole by then
     */
    record Step(
            TableDefinition shape, Change change, @Nullable Copy copy) {
        LogEntry entry() {
            return requireNonNull(change.entry());
        }

        String key() {
            return RowKey.ofKeyed(shape, change.row());
        }
    }

    private final TableDefinition table;
    private final ZoneId zone;
    private final String origin;
    private final String prefix;
    private final boolean isHistory;
    private final int from;
    private final int end;
    private final int op;
    private final int life;
    private final IdentityHashMap<TableDefinition, ShardRows> converters = new IdentityHashMap<>();
    private final Map<String, Change> newest = new HashMap<>();
    private final Map<String, Change> written = new LinkedHashMap<>();

    /** @param stored the table's rows for the {@link #keysToRead} */
    Versions(TableId generation, TableDefinition table, ZoneId zone, List<MergePlan.Shaped> stored) {
        this.table = table;
        this.zone = zone;
        this.origin = generation.origin();
        this.prefix = RowKey.prefixOfShard(generation);
        this.isHistory = generation.target().mode() == Target.Mode.HISTORY;
        this.from = KeptColumns.placeOf(KeptColumns.VALID_FROM, table);
        this.end = KeptColumns.placeOf(KeptColumns.endOf(generation.target()), table);
        this.op = KeptColumns.placeOf(KeptColumns.OP, table);
        this.life = KeptColumns.placeOf(KeptColumns.LIFE, table);
        stored.forEach(row -> newest.put(row.key(), row.change()));
    }

    /** Returns the identities of the stored rows that a step needs. A mirror's insert or update simply replaces its row. */
    static Stream<String> keysToRead(TableId generation, Step step) {
        boolean needsOwn = generation.target().mode() == Target.Mode.HISTORY
                || step.change().operation() == Operation.DELETE;
        return Stream.of(needsOwn ? step.key() : "", step.entry().oldKey())
                .filter(key -> !key.isEmpty())
                .map(RowKey.prefixOfShard(generation)::concat);
    }

    void apply(Step step) {
        String key = prefix + step.key();
        String oldKey = step.entry().oldKey();
        if (step.change().operation() == Operation.DELETE || !oldKey.isEmpty()) {
            end(oldKey.isEmpty() ? key : prefix + oldKey, step);
        } else if (isHistory && step.change().operation() == Operation.UPDATE) {
            recall(key, step);
        }
        if (step.change().operation() != Operation.DELETE) {
            begin(key, step);
        }
    }

    /**
     * A change can come before the copy has read its row, and the copied row then loses to it. The change itself shows what the row was
     * until then. So does the delete of a mirror's row that was never copied.
     */
    private void recall(String key, Step step) {
        Copy copy = step.copy();
        Sequence sequence = step.change().sequence();
        if (newest.containsKey(key) || sequence.belongsToCopy()) {
            return;
        }
        Row before = step.entry().before(step.shape(), step.change().row());
        if (copy != null) {
            newest.put(
                    key,
                    versionOf(
                            step.shape(), before, copy.sequence(), sequence, KeptColumns.timeOf(copy.time()), "copy"));
        } else if (!isHistory
                && before.values().stream().filter(Objects::nonNull).count()
                        > step.shape().key().size()) {
            newest.put(key, versionOf(step.shape(), before, Sequence.NONE, sequence, "", ""));
        }
    }

    private void end(String key, Step step) {
        recall(key, step);
        Change old = newest.get(key);
        if (old != null && step.change().sequence().isAfter(old.sequence())) {
            // One that has ended already still takes the sequence, so that no older row which is on its way brings it
            // back.
            put(key, new Change(Operation.INSERT, step.change().sequence(), ended(old, step)));
        }
    }

    private Row ended(Change version, Step step) {
        @Nullable Object[] values = version.row().values().toArray();
        if (values[end] == null) {
            values[end] =
                    KeptColumns.notBefore(KeptColumns.timeOf(step.entry().time()), isHistory ? values[from] : null);
        }
        return Row.of(values);
    }

    private void begin(String key, Step step) {
        Change change = step.change();
        Sequence sequence = change.sequence();
        Change old = newest.get(key);
        if (old != null && !sequence.isAfter(old.sequence())) {
            return;
        }
        String time = isHistory ? KeptColumns.timeOf(step.entry().time()) : "";
        if (isHistory && old != null) {
            if (old.row().get(end) == null && holdsSame(old.row(), step)) {
                put(key, new Change(Operation.INSERT, sequence, old.row()));
                return;
            }
            Row past = ended(old, step);
            written.put(key + old.sequence(), new Change(Operation.INSERT, old.sequence(), past));
            time = KeptColumns.notBefore(time, past.get(end));
        }
        LogEntry.Kind kind = step.entry().kind();
        put(
                key,
                versionOf(
                        step.shape(),
                        change.row(),
                        sequence,
                        sequence,
                        time,
                        sequence.belongsToCopy() && kind != LogEntry.Kind.COPY ? "repair" : kind.label()));
    }

    /** A copy, or an update of a column that is left out, makes no new version of a row that is as it was. */
    private boolean holdsSame(Row stored, Step step) {
        ShardRows converter = converterOf(step.shape());
        @Nullable Object[] values = converter.valuesOf(step.change().row(), origin);
        return IntStream.range(0, values.length)
                .filter(converter::has)
                .allMatch(place -> table.columns().get(place).areSame(stored.get(place), values[place]));
    }

    /** @param sent the sequence of the change that brought the values */
    private Change versionOf(
            TableDefinition shape, Row row, Sequence sequence, Sequence sent, String time, String cause) {
        @Nullable Object[] values = converterOf(shape).valuesOf(row, origin);
        values[life] = sent.toString();
        if (isHistory) {
            values[from] = time;
            values[op] = cause;
        }
        return new Change(Operation.INSERT, sequence, Row.of(values));
    }

    private ShardRows converterOf(TableDefinition shape) {
        return converters.computeIfAbsent(shape, any -> new ShardRows(shape, table, zone));
    }

    private void put(String key, Change version) {
        newest.put(key, version);
        written.put(key, version);
    }

    /** Returns the rows to write. One that a newer version has replaced has an identity of its own. */
    List<MergePlan.Shaped> rows() {
        return written.entrySet().stream()
                .map(row -> new MergePlan.Shaped(row.getKey(), table, row.getValue()))
                .toList();
    }
}
