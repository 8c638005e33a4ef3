package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.hivesync.it.support.LiveMirror;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Batch;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.testing.Answers;
import io.hivesync.util.Daemons;
import io.hivesync.verify.TableResult;
import io.hivesync.verify.Verifier;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cascade's rows are committed with the parent's transaction, and no row is read from the source again. */
@ExtendWith(LocalStack.class)
class WholeCascadesIT {
    private static final String SHOP = """
            CREATE TABLE customer (id INT PRIMARY KEY);
            CREATE TABLE orders (customer INT, n INT, PRIMARY KEY (customer, n),
                FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE line (id INT PRIMARY KEY, customer INT, n INT,
                FOREIGN KEY (customer, n) REFERENCES orders (customer, n) ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE review (id INT PRIMARY KEY, line INT, FOREIGN KEY (line) REFERENCES line (id) ON DELETE SET NULL);
            CREATE TABLE post (id INT PRIMARY KEY, customer INT, answers INT,
                FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE,
                FOREIGN KEY (answers) REFERENCES post (id) ON DELETE CASCADE);
            """;
    private static final List<String> SUMS = List.of(
            "SELECT 'customer', COUNT(id), SUM(id) FROM customer",
            "SELECT 'orders', COUNT(n), SUM(customer * n) FROM orders",
            "SELECT 'line', COUNT(id), SUM(id * customer) FROM line",
            "SELECT 'review', COUNT(line), SUM(id * line) FROM review",
            "SELECT 'post', COUNT(id), SUM(id * customer) FROM post");
    private static final String ALL = String.join(" UNION ALL ", SUMS);

    private final MySqlServer source;
    private final HiveServer hive;

    WholeCascadesIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    private static String customers(int first, int count) {
        return """
                INSERT INTO customer SELECT n + %1$d - 1 FROM %2$s;
                INSERT INTO orders SELECT id, n FROM customer, (SELECT 1 n UNION SELECT 2) t WHERE id BETWEEN %1$d AND %3$d;
                INSERT INTO line SELECT 10 * customer + n, customer, n FROM orders WHERE customer BETWEEN %1$d AND %3$d;

                INSERT INTO review SELECT id, id FROM line WHERE customer BETWEEN %1$d AND %3$d
                """.formatted(first, Numbers.upTo(count), first + count - 1);
    }

    /** Each customer starts a thread, which has a reply and a reply to that. */
    private static String withPosts(int first, int count) {
        return customers(first, count) + """
                ; INSERT INTO post SELECT 10 * id, id, NULL FROM customer WHERE id BETWEEN %1$d AND %2$d;
                INSERT INTO post SELECT id, NULL, id - 1 FROM line WHERE customer BETWEEN %1$d AND %2$d ORDER BY id
                """.formatted(first, first + count - 1);
    }

    @Test
    void underConstantDeletesEachRoundCommitsAllLevelsAndAReaderSeesOnlyTrueStates() throws Exception {
        deleteBesideAReader(Mirror.USUAL_PATH, 2);
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void theyDoSoForManyRoundsOnEachPath(WritePath path) throws Exception {
        deleteBesideAReader(path, Integer.getInteger("hivesync.rounds", 10));
    }

    private void deleteBesideAReader(WritePath path, int rounds) throws Exception {
        List<String> queries = path == WritePath.DIRECT ? List.of(ALL) : SUMS;
        Map<String, List<Set<String>>> states = new HashMap<>();
        try (LiveMirror mirror = new LiveMirror(source, hive, path, ZoneOffset.UTC)) {
            commit(mirror, SHOP + withPosts(1, 5 * rounds), queries, states);
            mirror.round();
            AtomicBoolean ended = new AtomicBoolean();
            FutureTask<ListMultimap<String, Set<String>>> reader = new FutureTask<>(() -> {
                ListMultimap<String, Set<String>> answers = ArrayListMultimap.create();
                while (!ended.get()) {
                    for (String query : queries) {
                        answers.put(query, Set.copyOf(mirror.hive(query)));
                    }
                }
                return answers;
            });
            Daemons.start("reader", reader);
            try {
                for (int round = 0; round < rounds; round++) {
                    int id = 5 * round + 1;
                    for (String transaction : List.of(
                            "DELETE FROM customer WHERE id = " + id,
                            "UPDATE customer SET id = -id WHERE id = %1$d; UPDATE customer SET id = %1$d WHERE id = %2$d"
                                    .formatted(id + 1, id + 2),
                            withPosts(id + 1000, 2)
                                    + "; DELETE FROM customer WHERE id IN (%d, %d)".formatted(id + 1000, id + 1),
                            "DELETE FROM customer WHERE id = %1$d; INSERT INTO customer VALUES (%1$d); INSERT INTO orders VALUES (%1$d, 1)"
                                    .formatted(id + 3))) {
                        commit(mirror, transaction, queries, states);
                    }
                    mirror.round();
                    assertThat(Set.copyOf(mirror.hive(ALL)))
                            .as("after round %s", round)
                            .isEqualTo(onSource(mirror, ALL));
                }
            } finally {
                ended.set(true);
            }
            reader.get()
                    .asMap()
                    .forEach((query, answers) -> answers.forEach(new Answers<>(query, states.get(query))::check));
            assertThat(reader.get().keySet()).hasSameElementsAs(queries);
            assertThat(mirror.repaired.values()).containsOnly(0L);
            assertThat(Oracle.compare(source, hive, mirror.database).differences())
                    .isEmpty();
        }
    }

    private void commit(
            LiveMirror mirror, String statements, List<String> queries, Map<String, List<Set<String>>> states)
            throws Exception {
        mirror.probe.run("BEGIN; " + statements + "; COMMIT");
        for (String query : queries) {
            states.computeIfAbsent(query, any -> new ArrayList<>()).add(onSource(mirror, query));
        }
    }

    private Set<String> onSource(LiveMirror mirror, String query) throws IOException, SQLException {
        return Sources.select(source, query.replace("FROM ", "FROM " + mirror.database + ".")).stream()
                .map(row -> String.join("\t", row))
                .collect(Collectors.toSet());
    }

    @Test
    void aRewrittenRowKeepsEveryOtherValue() throws Exception {
        rewriteRows(Mirror.USUAL_PATH);
    }

    @Test
    @LongTest
    void itDoesSoOnTheSqlPath() throws Exception {
        rewriteRows(WritePath.SQL);
    }

    private void rewriteRows(WritePath path) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive, path, ZoneId.of("America/New_York"))) {
            mirror.probe.rules("- {table: '.*[.]wide', partition: owner}");
            mirror.probe.run("""
                    SET sql_mode = '', time_zone = '+00:00';
                    CREATE TABLE owner (id BIGINT UNSIGNED PRIMARY KEY);
                    CREATE TABLE thing (id BINARY(2) PRIMARY KEY, owner BIGINT UNSIGNED,
                        FOREIGN KEY (owner) REFERENCES owner (id) ON DELETE CASCADE);
                    CREATE TABLE wide (at TIMESTAMP(3) NOT NULL DEFAULT 0 PRIMARY KEY, thing BINARY(2), owner INT, b BIT(1), f FLOAT, d DOUBLE,
                        m DECIMAL(12,4), huge DECIMAL(50,5), t TEXT CHARSET utf8mb4, bytes BLOB, day DATE, dt DATETIME(6), ts TIMESTAMP(6) NULL,
                        FOREIGN KEY (thing) REFERENCES thing (id) ON DELETE SET NULL);
                    INSERT INTO owner VALUES (18446744073709551610), (10); INSERT INTO thing VALUES (0xff00, 18446744073709551610), (0xfe00, 10);
                    INSERT INTO wide VALUES
                        ('2024-11-03 05:30:00.5', 0xff00, 1, 1, 1.1, 4.9e-324, -0.0010, 1e44, 'a,b\\t\\n\\0😀 ', 0x00ff, '0000-00-00', '1969-12-31 23:59:59.5', '2024-11-03 06:30:00.000001'),
                        ('2024-11-03 06:30:00.5', 0xff00, 2, 0, -3.4e38, -0e0, 100, 0.5, '', '', '1000-01-01', '9999-12-31 23:59:59.999999', '0000-00-00'),
                        ('2024-01-01', 0xff00, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                        ('2024-01-02', 0xfe00, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
                    INSERT INTO wide (at, thing, t) SELECT FROM_UNIXTIME(n), 0xff00, n FROM\s""" + Numbers.upTo(250));
            mirror.round();
            String others =
                    "SELECT `at`, owner, b, f, d, m, huge, hex(t), hex(bytes), `day`, dt, ts, `_hs_rescued`, `_hs_key` FROM wide";
            List<String> before = mirror.hive(others);
            mirror.probe.run("ALTER TABLE wide ADD late INT DEFAULT 7; DELETE FROM owner WHERE id > 10");
            mirror.round();

            assertThat(mirror.hive("SELECT COUNT(thing), COUNT(late) FROM wide"))
                    .containsExactly("1\t254");
            assertThat(mirror.hive(others)).containsExactlyInAnyOrderElementsOf(before);
            assertThat(mirror.hive("SELECT hex(id) FROM thing")).containsExactly("FE00");
            assertThat(mirror.repaired.values()).containsOnly(0L);
        }
    }

    @Test
    @LongTest
    void aCascadeOfManyParentsAndRowsTakesOneRound() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + withPosts(1, 25_000));
            mirror.round();
            mirror.takeCopies();
            mirror.probe.run("DELETE FROM customer WHERE id > 10");
            mirror.round();

            assertThat(Set.copyOf(mirror.hive(ALL))).isEqualTo(onSource(mirror, ALL));
            assertThat(mirror.probe.repairs).isEmpty();
        }
    }

    @Test
    @LongTest
    void textThatIsSpelledAlikeGoesWithTheParentAndTheRestFollows() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run("""
                    CREATE TABLE a (id INT PRIMARY KEY);
                    CREATE TABLE b (name VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, a INT, FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE);
                    CREATE TABLE c (id INT PRIMARY KEY, b VARCHAR(9) COLLATE utf8mb4_general_ci, FOREIGN KEY (b) REFERENCES b (name) ON DELETE CASCADE);
                    INSERT INTO a VALUES (1), (2); INSERT INTO b VALUES ('café', 1), ('o''tea', 1), ('milk', 2);
                    INSERT INTO c VALUES (1, 'café'), (2, 'o''tea'), (3, 'CAFE'), (4, 'milk')""");
            mirror.round();
            mirror.takeCopies();
            mirror.probe.run("DELETE FROM a WHERE id = 1");
            mirror.round();
            assertThat(mirror.hive("SELECT id FROM c")).containsExactlyInAnyOrder("3", "4");

            mirror.assertEqual();
            assertThat(mirror.repaired).containsEntry("c", 1L);
            assertThat(mirror.takeCopies()).isEmpty();
        }
    }

    @Test
    @LongTest
    void theTablesBelowOneThatIsCopiedInsteadEndEqual() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + withPosts(1, 3));
            mirror.round();
            mirror.takeCopies();
            mirror.probe.run("DELETE FROM customer WHERE id = 1");
            mirror.probe.catchUp();
            Batch lost = mirror.probe.batches.stream()
                    .filter(batch -> batch.naming().name().table().equals("orders")
                            && !batch.cascades().isEmpty())
                    .findFirst()
                    .orElseThrow();
            mirror.probe.batches.remove(lost);
            mirror.probe.repairs.put(lost.table().key(), lost.coverage().number());
            mirror.start();

            Poll.until(
                    "equal tables",
                    Mirror.PATIENCE,
                    () -> Set.copyOf(mirror.hive(ALL)).equals(onSource(mirror, ALL)));
            mirror.assertEqual();
            assertThat(mirror.takeCopies()).containsExactlyInAnyOrder("orders", "line", "review");
        }
    }

    /** Lookups are needed during the copy and after a restart. Each would call for the next if deletes had to wait for them. */
    @Test
    @LongTest
    void lookupsComeToAnEndAndVerificationFindsNothingThoughTheDeletesNeverPause() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + customers(1, 3_000));
            mirror.probe.copies = new CopySettings(4, OptionalLong.of(5_000), Optional.empty(), 1L << 30);
            AtomicBoolean ended = new AtomicBoolean();
            FutureTask<Void> writer = new FutureTask<>(() -> {
                for (int id = 1; !ended.get(); id++) {
                    mirror.probe.run("BEGIN; DELETE FROM customer WHERE id = " + id + ";" + customers(id + 3_000, 1)
                            + "; COMMIT; DO SLEEP(0.05)");
                }
                return null;
            });
            Daemons.start("writer", writer);
            try {
                mirror.await();
                assertThat(mirror.repaired.values())
                        .as("rows that lookups found")
                        .anyMatch(rows -> rows > 0);
                mirror.stop();
                Map<String, Long> repaired = Map.copyOf(mirror.repaired);
                mirror.takeCopies();
                mirror.await();
                Verifier.Outcome verified = mirror.verify(
                        new Verifier.Settings(Pattern.compile(".*\\.line"), Long.MAX_VALUE, Mirror.PATIENCE, false),
                        Verifier.Cursor.START);

                assertThat(verified.report().tables())
                        .singleElement()
                        .satisfies(line -> assertThat(line.result()).isEqualTo(TableResult.Outcome.EQUAL));
                assertThat(mirror.repaired).isEqualTo(repaired);
            } finally {
                ended.set(true);
            }
            writer.get();
            mirror.assertEqual();
            assertThat(mirror.takeCopies()).isEmpty();
        }
    }
}
