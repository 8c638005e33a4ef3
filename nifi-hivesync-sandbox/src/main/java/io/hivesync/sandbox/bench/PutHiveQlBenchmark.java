package io.hivesync.sandbox.bench;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Single-row FlowFiles through PutHiveQL in the real NiFi, against one Hive statement for each row. */
final class PutHiveQlBenchmark {
    private static final String DATABASE = "hivesync_bench";
    private static final String COLUMNS = " (id INT, name VARCHAR(255), age INT) ";
    private static final String TEXT = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'";
    private static final String ACID = "STORED AS ORC TBLPROPERTIES ('transactional'='true')";
    private static final String PARAMETERS = "?, ?, ?";
    private static final int FLOWFILES = 10_000;
    private static final int SAMPLE = 20;
    private static final int WARM_UP = 5;

    /** A table and its key, and the statement that writes one row, with %s for the table and then for the values. */
    private record Target(String verb, String storage, String key, String oneRow) {}

    private static final Target APPEND = new Target("INSERT", TEXT, "", "INSERT INTO %s VALUES (%s)");
    private static final Target UPSERT = new Target(
            "MERGE",
            ACID,
            "id",
            "MERGE INTO %s t USING (SELECT stack(1, %s) AS (id, name, age)) s ON t.id = s.id WHEN MATCHED THEN UPDATE"
                    + " SET name = s.name, age = s.age WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.name, s.age)");

    private PutHiveQlBenchmark() {}

    static List<Measurement> run(Stack stack) throws IOException, SQLException {
        stack.hive().dropDatabase(DATABASE);
        stack.hive().run("CREATE DATABASE " + DATABASE);
        try (ScriptFlow flow = ScriptFlow.create(stack, DATABASE, rows(FLOWFILES))) {
            Measurement inserts = oneStatementEach(stack, APPEND);
            Measurement merges = oneStatementEach(stack, UPSERT);
            apply(stack, flow, "warm", APPEND, PARAMETERS);
            return List.of(
                    beside(inserts, "INSERTs with parameters", apply(stack, flow, "bound", APPEND, PARAMETERS)),
                    beside(
                            inserts,
                            "INSERTs of literals",
                            apply(stack, flow, "pasted", APPEND, ScriptFlow.PASTED_VALUES)),
                    beside(merges, "upserts with sequences", apply(stack, flow, "keyed", UPSERT, PARAMETERS)));
        } finally {
            stack.hive().dropDatabase(DATABASE);
        }
    }

    private static Measurement beside(Measurement oneEach, String what, Duration time) {
        return new Measurement("PutHiveQL, " + what, FLOWFILES, time).beside(oneEach);
    }

    private static Measurement oneStatementEach(Stack stack, Target target) throws IOException, SQLException {
        String what = "One " + target.verb() + " each, of three columns";
        Terminal.say("  " + what);
        String table = create(stack, "one_" + target.verb(), target.storage());
        List<String> rows = rows(WARM_UP + SAMPLE);
        List<String> statements = rows.stream()
                .map(row -> target.oneRow().formatted(table, row.replaceFirst("\t(.*)\t", ",'$1',")))
                .toList();
        Duration time;
        try (Connection connection = stack.hive().connect();
                Statement statement = connection.createStatement()) {
            execute(statement, statements.subList(0, WARM_UP));
            long start = System.nanoTime();
            execute(statement, statements.subList(WARM_UP, rows.size()));
            time = Duration.ofNanos(System.nanoTime() - start);
        }
        requireRows(stack, table, rows);
        return new Measurement(what, SAMPLE, time);
    }

    private static void execute(Statement statement, List<String> statements) throws SQLException {
        for (String sql : statements) {
            statement.execute(sql);
        }
    }

    private static Duration apply(Stack stack, ScriptFlow flow, String name, Target target, String values)
            throws IOException, SQLException {
        String table = create(stack, name, target.storage());
        Terminal.say("  PutHiveQL into " + table);
        Duration time = flow.time("INSERT INTO " + table + " VALUES (" + values + ")", target.key());
        requireRows(stack, table, rows(FLOWFILES));
        return time;
    }

    private static String create(Stack stack, String name, String storage) throws IOException, SQLException {
        String table = DATABASE + "." + name;
        stack.hive().run("CREATE TABLE " + table + COLUMNS + storage);
        return table;
    }

    private static List<String> rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(id -> id + "\tCustomer " + id + "\t" + id % 90)
                .toList();
    }

    private static void requireRows(Stack stack, String table, List<String> expected) throws IOException, SQLException {
        List<String> found = EqualityCheck.query(stack, "SELECT id, name, age FROM " + table);
        if (!found.stream().sorted().toList().equals(expected.stream().sorted().toList())) {
            throw new StackException("The " + found.size() + " rows of " + table + " are not the " + expected.size()
                    + " that were sent.");
        }
    }
}
