package io.hivesync.it.faults;

import io.hivesync.mysql.Sql;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Seeded DML and DDL on one source database, from a thread that outlasts the server. */
final class Workload implements AutoCloseable {
    /** No statement gives cause to copy these, so nothing can make good a loss in them. */
    static final List<String> NEVER_COPIED = List.of("ledger", "bag");

    private static final Duration BETWEEN_WRITES = Duration.ofMillis(100);
    private static final int WRITES_PER_DDL = 150;
    private static final int FIRST_ROWS = 2_000;
    private static final String COLUMNS = "(id INT PRIMARY KEY, v INT, note VARCHAR(40))";
    private static final String KEYLESS_COLUMNS = "(id INT, v INT, note VARCHAR(40))";
    // Statements are drawn blindly. These say that a table, column or key is there or is not, that a lock was not had,
    // or that a cascade is too deep.
    private static final Set<Integer> REFUSALS =
            Set.of(1050, 1051, 1054, 1060, 1062, 1091, 1146, 1205, 1213, 1296, 3008);

    final SourceStates states = new SourceStates();

    private final MySqlServer source;
    private final String database;
    private final Random random;
    private final Map<String, Integer> counts = new ConcurrentHashMap<>();
    private CompletableFuture<Void> thread = CompletableFuture.completedFuture(null);
    private volatile boolean running;
    private int steps;
    private int lastId = FIRST_ROWS;

    /** Makes the database, with the tables that a flow will have to copy. */
    Workload(MySqlServer source, String database, Random random) throws IOException {
        this.source = source;
        this.database = database;
        this.random = random;
        source.run("""
                CREATE DATABASE %s; USE %1$s;
                CREATE TABLE recopied %s PARTITION BY HASH (id) PARTITIONS 8;
                CREATE TABLE pile %s;
                INSERT INTO recopied SELECT n, n, 'first' FROM %s;
                INSERT INTO pile SELECT id DIV 2, 0, note FROM recopied;
                """.formatted(database, COLUMNS, KEYLESS_COLUMNS, Numbers.below(FIRST_ROWS)));
    }

    /** Makes the tables that a running flow follows from their first row. */
    void createFollowedTables() throws IOException {
        source.run("""
                CREATE TABLE ledger %s;
                CREATE TABLE bag %s;
                CREATE TABLE shaped %1$s;
                CREATE TABLE tree (id INT PRIMARY KEY, v INT, note VARCHAR(40), parent INT,
                    FOREIGN KEY (parent) REFERENCES tree (id) ON DELETE CASCADE);
                """.formatted(COLUMNS, KEYLESS_COLUMNS), database);
    }

    void resume() {
        running = true;
        thread = CompletableFuture.runAsync(this::work, task -> new Thread(task, "workload").start());
    }

    /** Returns after the present statement, or fails if the workload has. */
    void pause() {
        running = false;
        thread.join();
    }

    /** The statements that the source has taken, by kind. */
    Map<String, Integer> counts() {
        return new TreeMap<>(counts);
    }

    private void work() {
        while (running) {
            try (Connection connection = source.connect();
                    Statement statement = connection.createStatement()) {
                connection.setCatalog(database);
                statement.execute("SET lock_wait_timeout = 2");
                // A commit may have gone through although its connection was lost.
                states.record(statement);
                while (running) {
                    step(statement);
                    rest();
                }
            } catch (IOException serverIsDown) {
                rest();
            } catch (SQLException e) {
                if (!Sql.isConnectionLost(e)) {
                    throw new IllegalStateException(e);
                }
                rest();
            }
        }
    }

    private static void rest() {
        LockSupport.parkNanos(BETWEEN_WRITES.toNanos());
    }

    private void step(Statement statement) throws SQLException {
        if (++steps % WRITES_PER_DDL != 0) {
            transact(statement);
        } else if (steps / WRITES_PER_DDL % 2 == 0) {
            runOneOf(statement, "DDL", this::plainDdl);
        } else {
            runOneOf(statement, "DDL that costs a copy", this::copyingDdl);
        }
    }

    private void runOneOf(Statement statement, String kind, Supplier<List<String>> scripts) throws SQLException {
        int before = counts.getOrDefault(kind, 0);
        while (running && counts.getOrDefault(kind, 0) == before) {
            for (String sql : scripts.get()) {
                run(statement, kind, sql);
                states.record(statement);
            }
        }
    }

    private void transact(Statement statement) throws SQLException {
        statement.execute("BEGIN");
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            run(statement, "DML", dml());
        }
        statement.execute(random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT");
        states.record(statement);
    }

    private void run(Statement statement, String kind, String sql) throws SQLException {
        try {
            statement.execute(sql);
            counts.merge(kind, 1, Integer::sum);
        } catch (SQLException e) {
            if (!REFUSALS.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    // Most rows are soon left alone, so that a lost change is not written over before it is looked for.
    private String dml() {
        String table = pick("ledger", "ledger", "ledger", "bag", "bag", "recopied", "pile", "shaped", "renamed");
        int recent = lastId - random.nextInt(random.nextInt(4) == 0 ? lastId : 60);
        String some = " WHERE id BETWEEN " + (recent - 8) + " AND " + recent + " LIMIT " + (1 + random.nextInt(2));
        String insert = "INSERT IGNORE INTO " + table + " (id, v, note) ";
        int value = random.nextInt(1000);
        if (random.nextInt(400) == 0) {
            lastId += 300;
            return insert + "SELECT " + lastId + " - n, n, 'bulk' FROM " + Numbers.below(300);
        }
        if (random.nextInt(10) == 0) {
            return random.nextInt(4) == 0
                    ? "DELETE FROM tree" + some
                    : "INSERT INTO tree SELECT " + ++lastId + ", " + value + ", 'leaf', IF(" + value
                            + " < 200, NULL, MAX(id)) FROM tree";
        }
        String row = "(" + ++lastId + ", " + value + ", " + pick("NULL", "''", "'é订单'", "'n" + value + "'") + ")";
        return switch (random.nextInt(9)) {
            case 0, 1 -> "DELETE FROM " + table + some;
            case 2 -> "UPDATE " + table + " SET v = v + 1" + some;
            case 3 -> "UPDATE " + table + " SET " + pick("note", "a", "b") + " = " + value + some;
            case 4 -> "UPDATE " + table + " SET id = " + lastId + some;
            case 5 -> insert + "VALUES (" + recent + ", " + value + ", 'again')";
            // A table without a key takes both.
            default -> insert + "VALUES " + row + ", " + row;
        };
    }

    private List<String> plainDdl() {
        String table = pick("shaped", "renamed");
        String alter = "ALTER TABLE " + table + " ";
        return switch (random.nextInt(9)) {
            case 0, 1, 2 -> List.of(alter + "ADD " + pick("a", "b") + " INT DEFAULT " + random.nextInt(9));
            case 3 -> List.of(alter + "DROP " + pick("a", "b"));
            case 4 -> List.of(alter + "RENAME COLUMN " + pick("a TO b", "b TO a"));
            case 5 -> List.of(alter + "MODIFY v BIGINT " + pick("AFTER id", "AFTER note"));
            case 6 -> List.of("RENAME TABLE " + pick("shaped TO renamed", "renamed TO shaped"));
            case 7 -> List.of("TRUNCATE " + pick(table, "pile"));
            default -> List.of("DROP TABLE IF EXISTS shaped, renamed", "CREATE TABLE shaped " + COLUMNS);
        };
    }

    private List<String> copyingDdl() {
        return switch (random.nextInt(4)) {
            case 0 -> List.of("ALTER TABLE recopied TRUNCATE PARTITION p" + random.nextInt(8));
            case 1 -> List.of("ALTER TABLE recopied ADD a INT DEFAULT (1 + 1)");
            case 2 -> List.of("ALTER TABLE recopied DROP a", "ALTER TABLE recopied ADD a INT DEFAULT (2 + 2)");
            default -> List.of("ALTER TABLE pile ADD a INT", "ALTER TABLE pile DROP a");
        };
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Override
    public void close() {
        pause();
    }
}
