package io.hivesync.sandbox.bench;

import static java.util.stream.Collectors.joining;

import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What Hive does without HiveSync: statements over one JDBC connection. */
final class PlainHive {
    private static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";
    private static final String COLUMNS =
            " (id INT, name STRING, n INT, price DECIMAL(10,2), `at` TIMESTAMP, body STRING)";
    private static final int INSERTS = 20;
    private static final int WARM_UP_INSERTS = 5;
    private static final int MERGES = 3;
    private static final int BARE_MERGES = 20;
    private static final int WARM_UP_MERGES = 10;

    private PlainHive() {}

    static List<Measurement> insertEach(Rig rig) throws IOException, SQLException {
        String table = "default.hivesync_bench_floor";
        Duration time = Duration.ZERO;
        try (Connection connection = rig.stack().hive().connect();
                Statement hive = connection.createStatement()) {
            hive.execute("DROP TABLE IF EXISTS " + table);
            hive.execute("CREATE TABLE " + table + COLUMNS + ACID);
            rig.awaitQuiet();
            for (int id = -WARM_UP_INSERTS; id < INSERTS; id++) {
                Duration one = time(
                        hive,
                        "INSERT INTO " + table + " VALUES (" + id + ", 'Customer', 1, 9.99,"
                                + " '2024-01-01 00:00:00.000001', '" + "x".repeat(60) + "')");
                time = id < 0 ? time : time.plus(one);
            }
            List<String> ids = EqualityCheck.query(rig.stack(), "SELECT id FROM " + table);
            hive.execute("DROP TABLE " + table);
            if (ids.size() != WARM_UP_INSERTS + INSERTS) {
                throw new StackException("The INSERTs left these keys in " + table + ": " + ids + ".");
            }
        }
        return List.of(new Measurement("Floor: one INSERT for each row", INSERTS, time));
    }

    /** Merges an ORC file of the mirror's rows into an empty table of its shape. Only the MERGE is timed. */
    static Measurement stagedMerge(Rig rig, BenchFlow mirror, Items table) throws IOException, SQLException {
        String what = "One staged MERGE by hand";
        Terminal.say("  " + what);
        String staged = mirror.books() + ".by_hand_staged";
        String target = mirror.books() + ".by_hand";
        Duration time;
        try (Connection connection = rig.stack().hive().connect();
                Statement hive = connection.createStatement()) {
            // These are the settings that the sink uses.
            hive.execute("SET hive.merge.cardinality.check=false");
            hive.execute("SET hive.stats.column.autogather=false");
            hive.execute("CREATE TABLE " + staged + " STORED AS ORC AS SELECT * FROM " + table.fullName());
            hive.execute("CREATE TABLE " + target + ACID + " AS SELECT * FROM " + staged + " LIMIT 0");
            String merge = merge(hive, target, staged);
            rig.awaitQuiet();
            time = time(hive, merge);
        }
        EqualityCheck.requireEqual(rig.stack(), TableFormat.HIVE, table, target);
        return new Measurement(what, table.keysUsed(), time);
    }

    /** Under Hive's default settings, updates rows from all over a mirror to the values that they have. */
    static Measurement smallMerge(Rig rig, BenchFlow mirror, Items table) throws IOException, SQLException {
        String what = "One MERGE of 1,000 rows by hand, default settings";
        Terminal.say("  " + what);
        String changes = mirror.books() + ".by_hand_changes";
        List<Duration> times = new ArrayList<>();
        try (Connection connection = rig.stack().hive().connect();
                Statement hive = connection.createStatement()) {
            hive.execute("CREATE TABLE " + changes + " STORED AS ORC AS SELECT * FROM " + table.fullName()
                    + " WHERE id % " + table.keysUsed() / 1_000 + " = 0");
            String merge = merge(hive, table.fullName(), changes);
            hive.execute(merge);
            rig.awaitQuiet();
            for (int i = 0; i < MERGES; i++) {
                times.add(time(hive, merge));
            }
        }
        return Measurement.delay(what, Latency.percentile(times, 50));
    }

    /** Under Hive's default settings, merges a small mirror's rows into empty tables one after another, and scales the time. */
    static Measurement mergeEach(Rig rig, BenchFlow mirror, Items table, int tables) throws IOException, SQLException {
        String what = String.format(Locale.ROOT, "%,d bare MERGEs, scaled from %d", tables, BARE_MERGES);
        Terminal.say("  " + what);
        String rows = mirror.books() + ".by_hand_rows";
        Duration time = Duration.ZERO;
        try (Connection connection = rig.stack().hive().connect();
                Statement hive = connection.createStatement()) {
            hive.execute("CREATE TABLE " + rows + " STORED AS ORC AS SELECT id, name, n, price, `at`, body FROM "
                    + table.fullName());
            for (int i = 0; i < WARM_UP_MERGES + BARE_MERGES; i++) {
                String target = mirror.books() + ".by_hand_" + i;
                hive.execute("CREATE TABLE " + target + COLUMNS + ACID);
                String merge = merge(hive, target, rows);
                if (i == WARM_UP_MERGES) {
                    rig.awaitQuiet();
                }
                Duration one = time(hive, merge);
                time = i < WARM_UP_MERGES ? time : time.plus(one);
            }
        }
        EqualityCheck.requireEqual(rig.stack(), TableFormat.HIVE, table, mirror.books() + ".by_hand_" + WARM_UP_MERGES);
        return Measurement.delay(what, time.multipliedBy(tables).dividedBy(BARE_MERGES));
    }

    private static String merge(Statement hive, String target, String source) throws SQLException {
        List<String> columns = new ArrayList<>();
        try (ResultSet described = hive.executeQuery("DESCRIBE " + target)) {
            while (described.next()) {
                columns.add("`" + described.getString(1) + "`");
            }
        }
        return "MERGE INTO " + target + " t USING " + source + " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET "
                + columns.stream().skip(1).map(name -> name + " = s." + name).collect(joining(", "))
                + " WHEN NOT MATCHED THEN INSERT VALUES ("
                + columns.stream().map(name -> "s." + name).collect(joining(", ")) + ")";
    }

    private static Duration time(Statement hive, String sql) throws SQLException {
        long start = System.nanoTime();
        hive.execute(sql);
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
