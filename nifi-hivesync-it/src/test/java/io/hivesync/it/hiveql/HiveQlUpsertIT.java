package io.hivesync.it.hiveql;

import static io.hivesync.it.hiveql.Put.ACID;
import static io.hivesync.it.hiveql.Put.arguments;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.hive.HiveServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** With Key Columns, INSERTs are upserts and fold with DELETEs into one MERGE. */
@ExtendWith(LocalStack.class)
class HiveQlUpsertIT {
    private static final String UPSERT = "INSERT INTO t VALUES (?, ?)";
    private static final String DELETE = "DELETE FROM t WHERE id = ?";

    private final Put put;

    HiveQlUpsertIT(HiveServer hive) throws Exception {
        put = new Put(hive);
    }

    @AfterEach
    void close() throws Exception {
        put.close();
    }

    private static Map<String, String> moved(int from, int to, String value) {
        Map<String, String> attributes = arguments(to, value);
        attributes.put(
                "hiveql.args.1.column",
                "{\"id\":1,\"name\":\"id\",\"column_type\":4,\"last_value\":" + from + ",\"value\":" + to + "}");
        return attributes;
    }

    @Test
    void upsertsAndDeletesFoldIntoOneMergeInTheOrderTheyCame() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID
                + ";\nINSERT INTO t VALUES (1,'a'), (2,'b'), (3,'c'), (4,'d')");
        put.runner.setProperty("Key Columns", " ID ");
        put.enqueue(UPSERT, 1, "old");
        put.enqueue("insert into t values (1, 'new')");
        put.enqueue(DELETE, 2, "ignored");
        put.enqueue(DELETE, 3);
        put.enqueue(UPSERT, "03", null);
        put.runner.enqueue(UPSERT, moved(4, 5, "moved"));
        put.enqueue(UPSERT, null, "no key");
        put.enqueue("INSERT INTO t VALUES (6, upper(?))", "x");
        put.enqueue("INSERT INTO t SELECT ?, ?", 1, "second row");

        put.run();

        assertThat(put.errors("failure"))
                .zipSatisfy(
                        List.of(
                                "key column id of .* is NULL",
                                "column v .* is given an expression",
                                "cannot be an upsert"),
                        (error, cause) -> assertThat(error).containsPattern(cause));
        assertThat(put.sent("MERGE")).hasSize(1);
        assertThat(put.sent("INSERT")).isEmpty();
        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1|new", "3|NULL", "5|moved");
    }

    @Test
    void columnsThatAreNotNamedKeepTheirValuesUntilTheRowIsDeleted() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING, note STRING DEFAULT 'none')" + ACID
                + ";\nINSERT INTO t VALUES (1,'a','kept'), (2,'b','gone')");
        put.runner.setProperty("Key Columns", "id");
        put.enqueue("INSERT INTO t (v, id) VALUES (?, ?)", "A", 1);
        put.enqueue(DELETE, 2);
        put.enqueue("INSERT INTO t (v, id) VALUES (?, ?)", "B", 2);

        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1|A|kept", "2|B|none");
    }

    @Test
    void changesWithSequencesGiveTheSameTableInAnyOrderAndAnyNumberOfTimes() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID + ";\nINSERT INTO t VALUES (0, 'from before')");
        put.runner.setProperty("Key Columns", "id");
        Random random = new Random(7);
        Map<Integer, String> expected = new TreeMap<>(Map.of(0, "from before"));
        List<Runnable> changes = new ArrayList<>();
        for (int i = 1; i <= 150; i++) {
            int sequence = i;
            int id = random.nextInt(40);
            int to = random.nextInt(3) == 0 ? random.nextInt(40) : id;
            expected.remove(id);
            if (random.nextInt(4) == 0) {
                changes.add(() -> put.enqueueChange(sequence, DELETE, arguments(id)));
            } else {
                expected.put(to, "v" + i);
                changes.add(() -> put.enqueueChange(sequence, UPSERT, moved(id, to, "v" + sequence)));
            }
        }
        changes.addAll(List.copyOf(changes.subList(0, 90)));
        Collections.shuffle(changes, random);

        for (int from = 0; from < changes.size(); from += 80) {
            changes.subList(from, from + 80).forEach(Runnable::run);
            put.runAll();
            assertThat(put.sent("MERGE")).hasSize(1);
        }

        assertThat(put.hive("SELECT id, v FROM t"))
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(row -> row.getKey() + "|" + row.getValue())
                        .toList());
    }

    @Test
    void aTableMadeAgainForgetsTheDeletesOfTheOldOne() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID);
        put.runner.setProperty("Key Columns", "id");
        put.enqueueChange(2, DELETE, arguments(1));
        put.runAll();

        put.hive("DROP TABLE t;\nCREATE TABLE t (id INT, v STRING)" + ACID);
        put.enqueueChange(1, UPSERT, arguments(1, "again"));
        put.runAll();

        assertThat(put.hive("SELECT id, v FROM t")).containsExactly("1|again");
    }

    @Test
    void aRowMovesWhenItsPartitionOrBucketChanges() throws Exception {
        put.hive(
                "CREATE TABLE t (id INT, b INT, v STRING, note STRING) PARTITIONED BY (p STRING) CLUSTERED BY (b) INTO 2"
                        + " BUCKETS" + ACID + ";\nINSERT INTO t VALUES (1,1,'a','n1','x'), (2,1,'a','n2','x'),"
                        + " (3,1,'a','n3','x'), (4,1,'a','n4','x')");
        put.runner.setProperty("Key Columns", "id");
        String upsert = "INSERT INTO t (id, b, v, p) VALUES (?, ?, ?, ?)";
        put.enqueueChange(5, upsert, arguments(1, 1, "stays", "x"));
        put.enqueueChange(6, upsert, arguments(2, 1, "partition", "y"));
        put.enqueueChange(7, upsert, arguments(3, 2, "bucket", "x"));
        put.enqueueChange(8, DELETE, arguments(4));
        put.enqueueChange(9, upsert, arguments(5, 2, "new", "z"));
        put.runAll();
        put.enqueueChange(1, upsert, arguments(2, 1, "late", "x"));
        put.enqueueChange(2, upsert, arguments(4, 1, "late", "y"));
        put.runAll();

        assertThat(put.hive("SELECT id, b, v, note, p FROM t"))
                .containsExactlyInAnyOrder("1|1|stays|n1|x", "2|1|partition|n2|y", "3|2|bucket|n3|x", "5|2|new|NULL|z");
    }

    @Test
    void aWideRowKeepsWhatIsNotNamedAndIgnoresLateChanges() throws Exception {
        List<String> wide = IntStream.range(0, 60).mapToObj(i -> "c" + i).toList();
        put.hive("CREATE TABLE t (id INT, note STRING, " + String.join(" INT, ", wide) + " INT)" + ACID
                + ";\nINSERT INTO t (id, note) VALUES (1, 'kept'), (2, 'gone')");
        put.runner.setProperty("Key Columns", "id");
        String upsert = "INSERT INTO t (id, " + String.join(", ", wide) + ") VALUES (?, " + "0, ".repeat(59) + "?)";
        put.enqueueChange(5, upsert, arguments(1, 5));
        put.enqueueChange(6, DELETE, arguments(2));
        put.enqueueChange(7, upsert, arguments(3, 7));
        put.runAll();
        put.enqueueChange(1, upsert, arguments(1, 1));
        put.enqueueChange(2, upsert, arguments(2, 2));
        put.runAll();

        assertThat(put.hive("SELECT id, note, c59 FROM t")).containsExactlyInAnyOrder("1|kept|5", "3|NULL|7");
    }

    @Test
    void aKeyMayHaveSeveralColumnsOfAnyTypeAndIncludeThePartition() throws Exception {
        put.hive("CREATE TABLE t (c CHAR(3), b BINARY, ts TIMESTAMP, m DECIMAL(4,2), v STRING) PARTITIONED BY (d DATE)"
                + ACID);
        put.runner.setProperty("Key Columns", "d, c,b,ts,m");
        String upsert = "INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)";
        put.enqueue(upsert, "a", "b", "2024-01-01 10:00:00.50", "1.5", "old", "2024-01-01");
        put.enqueue(upsert, "a", "b", "2024-01-01 10:00:00.50", "1.5", "other day", "2024-01-02");
        put.runAll();
        put.enqueue(upsert, "a ", "b", "2024-01-01T10:00:00.5", "1.50", "new", "2024-01-01");
        put.runAll();

        assertThat(put.hive("SELECT v FROM t")).containsExactlyInAnyOrder("new", "other day");
    }

    @Test
    void rowsThatAlreadyShareAKeyAllChangeAndAKeyAloneIsARow() throws Exception {
        put.hive("CREATE TABLE t (id INT, v STRING)" + ACID + ";\nCREATE TABLE ids (id INT)" + ACID
                + ";\nINSERT INTO t VALUES (1,'a'), (1,'b'), (2,'a'), (2,'b');\nINSERT INTO ids VALUES (1)");
        put.runner.setProperty("Key Columns", "id");
        put.enqueue(UPSERT, 1, "new");
        put.enqueue(DELETE, 2);
        put.enqueue("INSERT INTO ids VALUES (?), (?)", 1, 2);

        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactly("1|new", "1|new");
        assertThat(put.hive("SELECT * FROM ids")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void theTutorialsTextTableIsRefusedWithAConversionThatWorks() throws Exception {
        put.hive(
                "create table test2 (id int, name varchar(255), age int) row format delimited fields terminated by '\\t'");
        put.enqueue("insert into test2 values (1,'Ann',30)");
        put.runAll();

        put.runner.setProperty("Key Columns", "id");
        put.enqueueChange(1, "INSERT INTO test2 VALUES (?, ?, ?)", arguments(1, "Ann", 31));
        put.run();
        MockFlowFile refused = put.in("failure").get(0);
        String error = refused.getAttribute("hivesync.error");
        assertThat(put.sent("")).allMatch(sql -> sql.matches("(DESCRIBE|SET) .*"));
        assertThat(error).contains("not a full ACID table");

        put.hive(error.substring(error.indexOf("CREATE TABLE")));
        put.enqueueAgain(refused);
        put.runAll();

        assertThat(put.hive("SELECT id, name, age FROM test2")).containsExactly("1|Ann|31");
        assertThat(put.hive("SELECT * FROM test2_before_acid")).containsExactly("1|Ann|30");
    }

    @Test
    void aTruncateRemovesWhatCameBeforeItInAnyOrder() throws Exception {
        put.hive("CREATE TABLE cut (id INT, v STRING) PARTITIONED BY (p INT)" + Put.ACID
                + "; INSERT INTO cut VALUES (9, 'by hand', 0)");
        put.runner.setProperty("Key Columns", "id");
        String insert = "INSERT INTO cut VALUES (?, ?, ?)";
        put.enqueueChange(1, insert, Put.arguments(1, "before", 1));
        put.enqueueChange(7, insert, Put.arguments(2, "after", 2));
        put.enqueueChange(5, "TRUNCATE TABLE cut", Map.of());
        put.enqueueChange(2, insert, Put.arguments(3, "late", 1));
        put.enqueueChange(3, "DELETE FROM cut WHERE id = ?", Put.arguments(2));
        put.enqueueChange(6, insert, Put.arguments(1, "again", 1));
        put.runAll();
        assertThat(put.hive("SELECT id, v FROM cut")).containsExactlyInAnyOrder("1|again", "2|after");

        // An earlier TRUNCATE, a repeat, and a row from between the two.
        put.enqueueChange(1, "truncate `cut`;", Map.of());
        put.enqueueChange(5, "TRUNCATE TABLE " + put.database + ".cut", Map.of());
        put.enqueueChange(4, insert, Put.arguments(4, "late", 1));
        put.runAll();
        assertThat(put.hive("SELECT id, v FROM cut")).containsExactlyInAnyOrder("1|again", "2|after");

        put.enqueue("TRUNCATE TABLE cut");
        put.runAll();
        assertThat(put.hive("SELECT id FROM cut")).isEmpty();
    }
}
