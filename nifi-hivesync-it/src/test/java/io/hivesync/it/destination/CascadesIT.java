package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LiveMirror;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a foreign key does to a child reaches its mirror, although the binlog holds no rows of it, and costs no copy. */
@ExtendWith(LocalStack.class)
class CascadesIT {
    private static final String SHOP = """
            CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20));
            CREATE TABLE orders (customer INT, n INT, note VARCHAR(20), PRIMARY KEY (customer, n),
                FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE line (id INT PRIMARY KEY, customer INT, n INT,
                FOREIGN KEY (customer, n) REFERENCES orders (customer, n) ON DELETE CASCADE ON UPDATE CASCADE);
            CREATE TABLE review (id INT PRIMARY KEY, customer INT,
                FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE SET NULL ON UPDATE SET NULL);
            CREATE TABLE reply (id INT PRIMARY KEY, answers INT, FOREIGN KEY (answers) REFERENCES reply (id) ON DELETE CASCADE);
            """;

    /** With this cycle, the sink cannot derive a cascade through the orders. */
    private static final String CYCLE =
            "ALTER TABLE orders ADD first_line INT INVISIBLE, ADD FOREIGN KEY (first_line) REFERENCES line (id) ON DELETE SET NULL;";

    @Test
    void everyKindOfCascadeIsFollowedByKey(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + CYCLE + """
                    CREATE TABLE tag (name VARCHAR(20) COLLATE utf8mb4_general_ci PRIMARY KEY);
                    CREATE TABLE tagged (at DATETIME(3), tag VARCHAR(20) COLLATE utf8mb4_general_ci, PRIMARY KEY (at, tag),
                        FOREIGN KEY (tag) REFERENCES tag (name) ON DELETE CASCADE ON UPDATE CASCADE);
                    CREATE TABLE code (c VARCHAR(9) COLLATE utf8mb4_bin PRIMARY KEY);
                    CREATE TABLE coded (id INT PRIMARY KEY, c VARCHAR(9) COLLATE utf8mb4_bin, FOREIGN KEY (c) REFERENCES code (c) ON DELETE CASCADE);
                    INSERT INTO code VALUES ('İI'),('i'); INSERT INTO coded VALUES (1,'İI'),(2,'i');
                    INSERT INTO customer VALUES (1,'a'),(2,'b'),(3,'c'),(4,'d'),(5,'e');
                    INSERT INTO orders SELECT id, n, 'x' FROM customer, (SELECT 1 n UNION SELECT 2) t;
                    INSERT INTO line SELECT 10 * customer + n, customer, n FROM orders;
                    INSERT INTO review SELECT id, id FROM customer;
                    INSERT INTO reply VALUES (1,NULL),(2,1),(3,2),(4,NULL),(5,4);
                    INSERT INTO tag VALUES ('café'),('tea'),('milk');
                    INSERT INTO tagged VALUES ('2024-01-01 10:00:00.5','CAFE'),('2024-01-01','Tea '),('2024-01-02','milk');""");
            mirror.await();
            mirror.takeCopies();

            // The sink waits, so that the new order of customer 1 has overwritten the old one by the time Hive is
            // asked.
            mirror.holdBack(true);
            mirror.probe.run("""
                    UPDATE orders SET note = 'y' WHERE customer = 1;
                    DELETE FROM customer WHERE id = 1;
                    INSERT INTO customer VALUES (1,'again'); INSERT INTO orders VALUES (1,1,'again');
                    UPDATE customer SET id = 20 WHERE id = 2; UPDATE customer SET id = 2 WHERE id = 3;
                    DELETE FROM reply WHERE id = 1; DELETE FROM code WHERE c = 'İI';
                    DELETE FROM tag WHERE name = 'cafe'; UPDATE tag SET name = 'chai' WHERE name = 'tea';
                    SET SESSION binlog_row_image = MINIMAL; DELETE FROM customer WHERE id = 4;""");
            Poll.until(
                    "the cascades to be stored",
                    Mirror.PATIENCE,
                    () -> mirror.probe.link.status().orElseThrow().state().notes().cascades().stream()
                            .anyMatch(cascade -> cascade.key().child().table().equals("orders")));
            mirror.stop();
            mirror.holdBack(false);

            mirror.assertEqual();
            assertThat(mirror.hive("SELECT id, customer FROM line ORDER BY id"))
                    .containsExactly("21\t20", "22\t20", "31\t2", "32\t2", "51\t5", "52\t5");
            assertThat(mirror.takeCopies()).isEmpty();
            assertThat(mirror.probe.troubles).isEmpty();
        }
    }

    @Test
    void aChildIsNotCurrentBeyondAChangeThatHasYetToReachIt(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + CYCLE
                    + "INSERT INTO customer VALUES (1,'a'),(2,'b'); INSERT INTO orders VALUES (1,1,'x'),(2,1,'x')");
            mirror.await();
            mirror.holdBack(true);
            Map<String, Long> times = new ConcurrentHashMap<>();
            mirror.probe.link.watch(batch ->
                    times.put(batch.naming().name().table(), batch.coverage().sourceTime()));

            mirror.probe.run("""
                    UPDATE orders SET note = 'y'; DELETE FROM customer WHERE id = 1; DO SLEEP(1);
                    BEGIN; INSERT INTO line VALUES (1,2,1); INSERT INTO reply VALUES (1,NULL); COMMIT""");
            Poll.until(
                    "the last batches", Mirror.PATIENCE, () -> times.containsKey("line") && times.containsKey("reply"));

            assertThat(times.get("line")).isLessThan(times.get("reply"));
            mirror.holdBack(false);
            mirror.assertEqual();
        }
    }

    @Test
    @LongTest
    void aBusyParentCostsALargeChildOnlyTheRowsThatChange(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.run(SHOP + CYCLE + "INSERT INTO customer SELECT n, 'a' FROM " + Numbers.upTo(2_000)
                    + "; INSERT INTO orders SELECT id, n, 'x' FROM customer, " + Numbers.upTo(100));
            mirror.await();
            mirror.takeCopies();

            for (int id = 1; id <= 200; id++) {
                mirror.probe.run("UPDATE customer SET name = 'n" + id
                        + "' WHERE id > 1900; DELETE FROM customer WHERE id = " + id + "; DO SLEEP(0.05)");
            }

            mirror.assertEqual();
            assertThat(mirror.takeCopies()).isEmpty();
            assertThat(mirror.repaired).containsEntry("orders", 200L * 100);
        }
    }

    @Test
    @LongTest
    void aTableThatRefersToItselfIsCopiedOnceWhileItsRowsGo(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            // Each root has a reply that is copied late, and that one has a reply that is copied early.
            mirror.probe.run("""
                    CREATE TABLE reply (id INT PRIMARY KEY, answers INT, FOREIGN KEY (answers) REFERENCES reply (id) ON DELETE CASCADE);
                    SET foreign_key_checks = 0;
                    INSERT INTO reply SELECT n, CASE WHEN n <= 1000 THEN n + 2000 WHEN n > 2000 THEN n - 1000 END FROM\s""" + Numbers.upTo(3_000));
            mirror.probe.copies = new CopySettings(4, OptionalLong.of(500), Optional.empty(), 1L << 30);
            mirror.start();
            Poll.until("the copy to begin", Mirror.PATIENCE, () -> mirror.probe.hasCopied("reply"));

            for (int id = 1001; id <= 1080; id++) {
                mirror.probe.run("DELETE FROM reply WHERE id = " + id + "; DO SLEEP(0.1)");
            }

            mirror.assertEqual();
            assertThat(mirror.takeCopies()).containsExactly("reply");
        }
    }

    @Test
    void aParentNeedNotBeCaptured(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.probe.tables = "review";
            mirror.run(
                    SHOP
                            + "INSERT INTO customer VALUES (1,'a'),(2,'b'),(3,'c'); INSERT INTO review SELECT id, id FROM customer");
            mirror.takeCopies();

            mirror.run(
                    "UPDATE customer SET name = 'x'; DELETE FROM customer WHERE id = 1; UPDATE customer SET id = 4 WHERE id = 2");

            assertThat(mirror.hive("SELECT id, customer FROM review"))
                    .containsExactlyInAnyOrder("1\tNULL", "2\tNULL", "3\t3");
            assertThat(mirror.takeCopies()).isEmpty();
        }
    }

    @Test
    void aRowThatAMinimalImageFindsGoneStillLosesItsChildren(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.run("""
                    CREATE TABLE customer (id INT PRIMARY KEY);
                    CREATE TABLE orders (id INT PRIMARY KEY, customer INT, note VARCHAR(20),
                        FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE);
                    CREATE TABLE line (id INT PRIMARY KEY, o INT, FOREIGN KEY (o) REFERENCES orders (id) ON DELETE CASCADE);
                    INSERT INTO customer VALUES (1),(2); INSERT INTO orders VALUES (1,1,'x'),(2,2,'x'); INSERT INTO line VALUES (1,1),(2,2)""");
            mirror.takeCopies();
            mirror.run("""
                    SET SESSION binlog_row_image = MINIMAL;
                    BEGIN; UPDATE orders SET note = 'y' WHERE customer = 1; DELETE FROM customer WHERE id = 1; COMMIT""");

            assertThat(mirror.hive("SELECT id FROM line")).containsExactly("2");
            assertThat(mirror.takeCopies()).isEmpty();
        }
    }

    @Test
    void aForeignKeyThatIsAddedLaterRemovesNoRow(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.run("""
                    CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE c (id INT PRIMARY KEY, p INT);
                    INSERT INTO p VALUES (1); INSERT INTO c VALUES (1,1)""");
            mirror.stop();
            mirror.probe.run("""
                    DELETE FROM p; INSERT INTO p VALUES (1); ALTER TABLE c ADD FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE""");
            mirror.assertEqual();
        }
    }

    @Test
    @LongTest
    void whatHiveCannotTellIsCopied(MySqlServer source, HiveServer hive) throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.run("""
                    CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1),(2),(3);
                    CREATE TABLE keyless (p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
                    CREATE TABLE freed (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
                    CREATE TABLE loosed (id INT PRIMARY KEY, p INT, CONSTRAINT tie FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
                    INSERT INTO keyless SELECT id FROM p; INSERT INTO freed SELECT id, id FROM p; INSERT INTO loosed SELECT id, id FROM p;""");
            mirror.stop();
            mirror.takeCopies();

            mirror.probe.run(
                    "DELETE FROM p WHERE id = 1; ALTER TABLE freed DROP FOREIGN KEY fk; ALTER TABLE loosed DROP CONSTRAINT tie");

            mirror.assertEqual();
            assertThat(mirror.takeCopies()).containsExactlyInAnyOrder("keyless", "freed", "loosed");
        }
    }

    /** Few keys, so that they are deleted, moved and taken again while earlier cascades are still on their way. */
    @Test
    @LongTest
    void randomHistoriesEndEqual(MySqlServer source, HiveServer hive) throws Exception {
        int first = Integer.getInteger("hivesync.firstSeed", 0);
        for (int seed = first; seed < first + Integer.getInteger("hivesync.hiveSeeds", 2); seed++) {
            Random random = new Random(seed);
            List<String> statements = List.of(
                    "INSERT IGNORE INTO customer VALUES (%1$d, 'a'), (%2$d, 'b')",
                    "INSERT IGNORE INTO orders SELECT id, %3$d, 'x' FROM customer",
                    "INSERT IGNORE INTO line SELECT %4$d + 10 * customer + n, customer, n FROM orders",
                    "INSERT IGNORE INTO review VALUES (%4$d, %1$d)",
                    "INSERT IGNORE INTO reply VALUES (%1$d, NULL), (%2$d + 10, %1$d), (%3$d + 20, %2$d + 10), (%4$d + 30, %3$d + 20)",
                    "DELETE FROM customer WHERE id = %1$d",
                    // MariaDB refuses an UPDATE IGNORE whose cascade meets a duplicate.
                    "SELECT COUNT(*) INTO @taken FROM customer WHERE id = %2$d; UPDATE customer SET id = %2$d WHERE id = %1$d AND @taken = 0",
                    "SELECT COUNT(*) INTO @taken FROM orders WHERE customer = %1$d AND n = %3$d;"
                            + " UPDATE orders SET n = %3$d, note = 'y' WHERE customer = %1$d AND @taken = 0 ORDER BY n LIMIT 1",
                    "DELETE FROM reply WHERE id = %1$d");
            try (LiveMirror mirror = new LiveMirror(source, hive)) {
                mirror.run(SHOP + (seed % 2 == 0 ? "" : CYCLE));
                mirror.takeCopies();
                for (int step = 1; step <= 450; step++) {
                    mirror.probe.run(statements
                                    .get(random.nextInt(statements.size()))
                                    .formatted(
                                            random.nextInt(8),
                                            random.nextInt(8),
                                            random.nextInt(3),
                                            100 * random.nextInt(50))
                            + "; DO SLEEP(0.02)");
                    if (random.nextInt(60) == 0) {
                        mirror.stop();
                        mirror.start();
                    }
                    if (step % 150 == 0) {
                        mirror.assertEqual();
                    }
                }
                assertThat(mirror.takeCopies()).as("seed %s", seed).isEmpty();
            }
        }
    }
}
