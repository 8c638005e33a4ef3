package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.UncheckedKeys;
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
 * Asks the source about each table's {@link UncheckedKeys}, one table at a time. A duplicate stops its table for as
 * long as it exists. A row that left the mirror when its duplicate was deleted is read again.
 */
final class UniquenessChecks {
    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);
    // Without an index each query scans the whole table, so beyond this many keys one query of all rows is cheaper.
    private static final int MOST_INSERTS_BY_KEY = 1_000;
    private static final int MOST_ROWS_PER_QUERY = 100_000;

    private final RunContext run;
    private final CopySource source;
    private final BackgroundReads reads;
    private final CopySchedule schedule;
    private final Repairs repairs;
    private final Map<TrackedTable, Instant> due = new WeakHashMap<>();
    private final Set<TrackedTable> stopped = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean running;

    UniquenessChecks(RunContext run, CopySource source, BackgroundReads reads, CopySchedule schedule, Repairs repairs) {
        this.run = run;
        this.source = source;
        this.reads = reads;
        this.schedule = schedule;
        this.repairs = repairs;
    }

    /** Starts one check if any is due. A table that awaits a copy needs none, since the copy checks its key. */
    void startNext() throws SQLException {
        if (running || !reads.hasRoom()) {
            return;
        }
        TrackedTable next = run.tables.all().stream()
                .filter(table -> table.hasUncheckedKeys() && !table.wantsCopy())
                .filter(table -> run.clock.now().isAfter(dueOf(table)))
                .min(Comparator.comparing(this::dueOf))
                .orElse(null);
        if (next != null) {
            start(next, requireNonNull(next.followed()));
        }
    }

    private Instant dueOf(TrackedTable table) {
        return due.getOrDefault(table, Instant.MIN);
    }

    private void start(TrackedTable table, Generation generation) throws SQLException {
        UncheckedKeys.Question question = generation.uncheckedKeys.question();
        if (run.tables.sendsEvents()) {
            // Single events report every row, whatever its key.
            settle(table, generation, question);
            return;
        }
        TableRevision planned = new TableRevision(table);
        KeyedRows rows = run.tables.rowsOf(table);
        CopyPoint point = new CopyPoint(run.cursor.position());
        AtomicReference<Instant> rested = new AtomicReference<>(Instant.MIN);
        Runnable ended = () -> {
            running = false;
            Instant soonest = run.clock.now().plus(SHORTEST_REST);
            due.put(table, Comparators.max(requireNonNull(rested.get()), soonest));
        };
        running = true;
        reads.start(
                () -> source.since(point, planned.name(), server -> {
                    Instant start = run.clock.now();
                    try {
                        return ask(server, rows, question);
                    } finally {
                        rested.set(CopySchedule.restAfter(start, run.clock.now()));
                    }
                }),
                answer -> {
                    ended.run();
                    if (planned.isCurrent() && generation.equals(table.followed())) {
                        accept(table, generation, question, answer.asOf(run.cursor.position()));
                    }
                },
                fault -> {
                    ended.run();
                    if (planned.isCurrent()) {
                        stopped.add(table);
                        schedule.failed(table, fault);
                    }
                });
    }

    /** Throws if it finds a duplicate, and otherwise returns those of the question's keys that the source has. */
    private static Set<String> ask(SourceServer server, KeyedRows rows, UncheckedKeys.Question question)
            throws SQLException, TableUnavailable {
        TableDefinition definition = rows.definition();
        List<String> keys = new ArrayList<>(question.deleted());
        if (question.all() || question.inserted().size() > MOST_INSERTS_BY_KEY) {
            rows.requireUniqueKey(server);
        } else {
            keys.addAll(question.inserted());
        }
        Set<String> present = new HashSet<>();
        // Each query is judged alone, since a collation can return one row to two queries, which is no duplicate.
        for (List<String> some : Lists.partition(keys, KeyLookup.KEYS_PER_QUERY)) {
            List<String> found;
            try {
                List<List<String>> values =
                        some.stream().map(key -> valuesOf(definition, key)).toList();
                found = rows.keysHolding(server.connection(), definition.key(), values, MOST_ROWS_PER_QUERY);
            } catch (IllegalArgumentException e) {
                throw TableUnavailable.unsupported(Redaction.describe(e));
            }
            if (new HashSet<>(found).size() < found.size()) {
                throw rows.duplicateKey();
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
            TrackedTable table, Generation generation, UncheckedKeys.Question question, Set<String> present) {
        List<String> lost = present.stream()
                .filter(key -> generation.uncheckedKeys.isStillDeleted(key, question))
                .toList();
        if (!lost.isEmpty()
                && generation.chains().stream()
                        .anyMatch(chain -> chain.id().target().keepsLog())) {
            run.tables.copyAgain(table.name(), "two of its rows have shared the key that Table Rules give it");
            run.outbox.changed();
            return;
        }
        // The keys stay unchecked until the repaired rows have gone out, so that a stop in between leads to a copy.
        Instant rested = dueOf(table);
        due.put(table, Instant.MAX);
        repairs.add(table, generation.chain.id(), lost, Map.of(), repairs.causeOfNow(), outcome -> {
            due.put(table, rested);
            if (outcome == Repairs.Outcome.REPAIRED) {
                settle(table, generation, question);
            }
        });
    }

    private void settle(TrackedTable table, Generation generation, UncheckedKeys.Question question) {
        generation.uncheckedKeys.settle(question);
        if (stopped.remove(table) && !table.wantsCopy()) {
            schedule.succeeded(table);
        }
        run.outbox.changed();
    }
}
