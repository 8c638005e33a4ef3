package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.capture.tables.UncheckedKeys;
import io.hivesync.mysql.catalog.DuplicateKeys;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyLookup;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.util.Redaction;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Puts each table's {@link UncheckedKeys} to the source, one table at a time and beside the binlog reader. A duplicate stops its table for
 * as long as it lasts. A row that went from the mirror along with its duplicate is read again.
 */
final class UniquenessChecks {
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);
    // Without an index each query reads the whole table, so for more keys than this one query of all is cheaper.
    private static final int MOST_INSERTS_BY_KEY = 1_000;
    private static final int MOST_ROWS_PER_QUERY = 100_000;

    private final SourceReaders main;
    private final CopySource source;
    private final BackgroundReads errands;
    private final CopySchedule schedule;
    private final Repairs repairs;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final Map<TrackedTable, Instant> due = new WeakHashMap<>();
    private final Set<TrackedTable> stopped = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean away;

    UniquenessChecks(
            SourceReaders main,
            CopySource source,
            BackgroundReads errands,
            CopySchedule schedule,
            Repairs repairs,
            TrackedTables tables,
            Outbox outbox) {
        this.main = main;
        this.source = source;
        this.errands = errands;
        this.schedule = schedule;
        this.repairs = repairs;
        this.tables = tables;
        this.outbox = outbox;
    }

    /** Sends one errand if any is due. A copy that is wanted checks the key itself. */
    void sendNext() throws SQLException {
        if (away || !errands.hasRoom()) {
            return;
        }
        TrackedTable next = tables.all().stream()
                .filter(table -> table.hasKeyDoubts()
                        && !table.wantsCopy()
                        && Instant.now().isAfter(dueOf(table)))
                .min(Comparator.comparing(this::dueOf))
                .orElse(null);
        if (next != null) {
            send(new TableRevision(next), requireNonNull(next.followed()));
        }
    }

    private Instant dueOf(TrackedTable table) {
        return due.getOrDefault(table, Instant.MIN);
    }

    private void send(TableRevision seen, TrackedTable.Life life) throws SQLException {
        TrackedTable table = seen.table();
        UncheckedKeys.Question question = life.keyDoubts.question();
        if (outbox.journal().isOn()) {
            // Single events tell of every row, whatever its key.
            settle(table, life, question);
            return;
        }
        TableDefinition definition = life.chain.definition();
        KeyedRows rows = new KeyedRows(seen.name(), requireNonNull(table.shape()), life.selection, main.charsets());
        CopyPoint point = new CopyPoint(outbox.position());
        AtomicReference<Instant> rested = new AtomicReference<>(Instant.MIN);
        Runnable back = () -> {
            away = false;
            due.put(
                    table,
                    Comparators.max(requireNonNull(rested.get()), Instant.now().plus(SHORTEST_REST)));
        };
        away = true;
        errands.send(
                () -> source.since(point, seen.name(), server -> {
                    Instant start = Instant.now();
                    try {
                        return ask(server, seen.name(), definition, rows, question);
                    } finally {
                        rested.set(CopySchedule.restAfter(start));
                    }
                }),
                answer -> {
                    back.run();
                    if (seen.stillHolds() && life.equals(table.followed())) {
                        accept(table, life, question, answer.asOf(outbox.position()));
                    }
                },
                fault -> {
                    back.run();
                    if (seen.stillHolds()) {
                        stopped.add(table);
                        schedule.failed(table, fault);
                    }
                });
    }

    /** Refuses a duplicate, and returns those of the keys that the source has. */
    private static Set<String> ask(
            SourceServer server,
            TableName name,
            TableDefinition definition,
            KeyedRows rows,
            UncheckedKeys.Question question)
            throws SQLException, TableUnavailable {
        List<String> keys = new ArrayList<>(question.deleted());
        if (question.all() || question.inserted().size() > MOST_INSERTS_BY_KEY) {
            DuplicateKeys.requireUnique(server, name, definition);
        } else {
            keys.addAll(question.inserted());
        }
        Set<String> present = new HashSet<>();
        // One query at a time, since a collation can give one row to two queries.
        for (List<String> some : Lists.partition(keys, KeyLookup.KEYS_PER_QUERY)) {
            List<String> found;
            try {
                found = rows.keysHolding(
                        server.connection(),
                        definition.key(),
                        some.stream().map(key -> valuesOf(definition, key)).toList(),
                        MOST_ROWS_PER_QUERY);
            } catch (IllegalArgumentException e) {
                throw TableUnavailable.unsupported(Redaction.describe(e));
            }
            if (new HashSet<>(found).size() < found.size()) {
                throw DuplicateKeys.refusal(definition);
            }
            present.addAll(found);
        }
        return present;
    }

    private static List<String> valuesOf(TableDefinition definition, String key) {
        Row row = RowKey.parse(definition, key);
        return definition.key().stream()
                .map(place -> definition.columns().get(place).type().print(requireNonNull(row.get(place))))
                .toList();
    }

    private void accept(
            TrackedTable table, TrackedTable.Life life, UncheckedKeys.Question question, Set<String> present) {
        List<String> lost = present.stream()
                .filter(key -> life.keyDoubts.isStillDeleted(key, question))
                .toList();
        if (!lost.isEmpty() && life.chain.keepsLog()) {
            tables.copyAgain(table.name(), "two of its rows have shared the key that Table Rules give it");
            outbox.changed();
            return;
        }
        // The doubts stay until the rows have gone out, so that a stop in between leads to a copy.
        Instant rested = dueOf(table);
        due.put(table, Instant.MAX);
        repairs.add(
                table,
                life.chain.id(),
                lost,
                new CascadeLookups.Cause(outbox.lastTransaction().transaction(), 0),
                outcome -> {
                    due.put(table, rested);
                    if (outcome == Repairs.Outcome.REPAIRED) {
                        settle(table, life, question);
                    }
                });
    }

    private void settle(TrackedTable table, TrackedTable.Life life, UncheckedKeys.Question question) {
        life.keyDoubts.settle(question);
        if (stopped.remove(table) && !table.wantsCopy()) {
            schedule.succeeded(table);
        }
        outbox.changed();
    }
}
