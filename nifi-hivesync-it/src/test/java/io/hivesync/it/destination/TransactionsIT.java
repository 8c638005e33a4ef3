package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.testing.Answers;
import io.hivesync.util.Daemons;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Queries the mirrors of a real NiFi while they move. Each answer must be what the source had at some commit. */
@ExtendWith(LocalStack.class)
class TransactionsIT {
    private static final String ORDERS = "SELECT 'orders', COUNT(id), COALESCE(SUM(id * total), 0) FROM orders";
    private static final String ITEMS =
            "SELECT 'items', COUNT(order_id), COALESCE(SUM(order_id * price), 0) FROM items";
    private static final String BOTH = ORDERS + " UNION ALL " + ITEMS;
    private static final int QUEUE = 5;
    private static final int LARGE = 4_000;

    private final Stack stack;
    private final Random random = new Random(Long.getLong("hivesync.firstSeed", 1));
    private final Map<String, List<Set<String>>> states = new ConcurrentHashMap<>();
    private int nextId = 1;

    TransactionsIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void readersSeeOnlyWholeTransactionsThoughOneOutgrowsTheQueueAndBothProcessorsRestartInIt() throws Exception {
        WritePath path = Mirror.USUAL_PATH;
        List<String> queries = path == WritePath.DIRECT ? List.of(BOTH) : List.of(ORDERS, ITEMS);
        try (Mirror mirror = new Mirror(stack, path, "whole", Map.of())) {
            mirror.capture().setProperties(Map.of("Batch Size", "64 KB"));
            mirror.batches().setBackPressure(QUEUE);
            mirror.run(
                    "CREATE TABLE orders (id INT PRIMARY KEY, total INT); CREATE TABLE items (order_id INT, price INT)");
            commit(mirror, queries, insert(LARGE));
            mirror.start();
            AtomicBoolean ended = new AtomicBoolean();
            AtomicInteger asked = new AtomicInteger();
            FutureTask<Map<String, List<Set<String>>>> reader = new FutureTask<>(() -> {
                Map<String, List<Set<String>>> answers = new HashMap<>();
                for (boolean last = false; !last; asked.incrementAndGet()) {
                    last = ended.get();
                    for (String query : queries) {
                        answers.computeIfAbsent(query, any -> new ArrayList<>()).add(Set.copyOf(mirror.hive(query)));
                    }
                }
                return answers;
            });
            Daemons.start("reader", reader);

            try {
                mirror.sink().stop();
                commit(
                        mirror,
                        queries,
                        "UPDATE orders SET total = total + 1; UPDATE items SET price = price + 1;"
                                + "DELETE FROM orders WHERE id % 5 = 0; DELETE FROM items WHERE order_id % 5 = 0");
                Poll.until(
                        "back pressure", Mirror.PATIENCE, () -> mirror.batches().size() >= QUEUE);
                mirror.capture().stop();
                mirror.sink().start();
                Poll.until(
                        "an empty queue",
                        Mirror.PATIENCE,
                        () -> mirror.batches().size() == 0);
                assertThat(mirror.hive("SELECT 1 FROM " + mirror.housekeeping() + ".held LIMIT 1"))
                        .hasSize(1);
                assertThat(Set.copyOf(mirror.hive(queries.get(0))))
                        .isEqualTo(states.get(queries.get(0)).get(0));
                mirror.sink().stop();
                mirror.batches().setBackPressure(path == WritePath.DIRECT ? QUEUE : 10_000);
                mirror.group.start();

                int answers = asked.get() + Integer.getInteger("hivesync.answers", 6);
                while (asked.get() < answers && !reader.isDone()) {
                    commit(mirror, queries, randomTransaction());
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(300)));
                }
                commit(mirror, queries, "TRUNCATE orders");
                commit(mirror, queries, insert(100));
                mirror.assertEqual();
            } finally {
                ended.set(true);
            }

            reader.get().forEach((query, answers) -> {
                answers.forEach(new Answers<>(query, states.get(query))::check);
                assertThat(answers).last().isEqualTo(Iterables.getLast(states.get(query)));
            });
        }
    }

    private String randomTransaction() {
        int some = random.nextInt(50);
        return switch (random.nextInt(3)) {
            case 0 -> insert(1 + random.nextInt(5));
            case 1 ->
                "UPDATE orders SET total = total + 1 WHERE id %% 50 = %1$d; UPDATE items SET price = price + 1 WHERE order_id %% 50 = %1$d"
                        .formatted(some);
            default ->
                "DELETE FROM items WHERE order_id %% 500 = %1$d; DELETE FROM orders WHERE id %% 500 = %1$d"
                        .formatted(some);
        };
    }

    private String insert(int count) {
        String rows = IntStream.range(nextId, nextId + count)
                .mapToObj(id -> "(" + id + ", " + random.nextInt(100) + ")")
                .collect(Collectors.joining(", "));
        nextId += count;
        return "INSERT INTO orders VALUES " + rows + "; INSERT INTO items VALUES " + rows;
    }

    private void commit(Mirror mirror, List<String> queries, String statements) throws IOException, SQLException {
        mirror.run("BEGIN; " + statements + "; COMMIT");
        for (String query : queries) {
            Set<String> rows =
                    Sources.select(stack.mysql(), query.replace("FROM ", "FROM " + mirror.database + ".")).stream()
                            .map(row -> String.join("\t", row))
                            .collect(Collectors.toSet());
            states.computeIfAbsent(query, any -> new ArrayList<>()).add(rows);
        }
    }
}
