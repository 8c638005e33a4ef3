package io.hivesync.mysql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Column;
import io.hivesync.mysql.schema.FixedAnswers;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.TableEditor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damaged DDL may be refused or misread, but reading and applying it always ends, and throws nothing. */
class MutatedStatementsTest {
    private static final int SEEDS = Integer.getInteger("hivesync.seeds", 1500) * 20;

    private static final String CREATE =
            "CREATE TABLE t ( a INT UNSIGNED PRIMARY KEY , b VARCHAR ( 9 ) CHARSET latin1 NOT NULL ,"
                    + " c ENUM ( 'x' , 'y' ) DEFAULT 'y' , d DECIMAL ( 9 , 2 ) , UNIQUE KEY k ( b ( 3 ) , c ) ) DEFAULT CHARSET = utf8mb4";
    private static final List<String> SAMPLES = List.of(
            CREATE,
            "ALTER TABLE t ADD e BINARY ( 4 ) NOT NULL DEFAULT 0x0a AFTER b , ADD ( f SET ( 'p' , 'q' ) DEFAULT 'q,p' , g BIT ( 3 ) DEFAULT b'10' )",
            "ALTER TABLE t ADD e DATETIME ( 6 ) DEFAULT NOW ( 6 ) , ADD f TIME ( 2 ) NOT NULL , ADD g DECIMAL ( 5 , 1 ) DEFAULT -1.25 FIRST",
            "ALTER TABLE t CHANGE b e TEXT ( 70000 ) , MODIFY d DECIMAL ( 20 , 4 ) , DROP INDEX k , RENAME COLUMN c TO b , CONVERT TO CHARSET binary",
            "ALTER TABLE t ADD e DOUBLE ( 7 , 2 ) DEFAULT ( '1.5' ) , ADD CONSTRAINT u UNIQUE ( e , ( a + 1 ) ) PARTITION BY HASH ( a )",
            "/*!40101 RENAME TABLE a TO b , `c` . d TO a */",
            "UPDATE t JOIN u USING ( a ) SET b = 1");
    private static final List<String> JUNK = List.of(
            "(",
            ")",
            "'",
            "`",
            "\"",
            "/*",
            "*/",
            "\\",
            "--",
            ".",
            ";",
            "0",
            "2147483647",
            "99999999999",
            "1e999999999",
            "x'zz'",
            "\0");

    private static Optional<TableEditor.Result> apply(SourceTable table, String sql, Session session) {
        return StatementReader.read(sql, session, name -> name).stream()
                .findFirst()
                .flatMap(effect -> TableEditor.apply(table, effect.clauses(), session, "utf8mb4", FixedAnswers.IN_UTC));
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anyTextEndsInAResultOfBoundedSize() {
        SourceTable table = apply(SourceTable.empty("utf8mb4"), CREATE, Session.PLAIN)
                .orElseThrow()
                .table();
        int applied = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 0x9e3779b97f4a7c15L);
            String sql = mutated(random);
            Optional<TableEditor.Result> result =
                    apply(table, sql, new Session(random.nextBoolean(), random.nextLong(), "d", true, true));
            if (result.isPresent()) {
                applied++;
                assertThat(result.get().table().toString().length()).as(sql).isLessThan(10_000);
                result.get().table().toDefinition().columns().forEach(Column::initialValue);
            }
        }
        assertThat(applied).isBetween(SEEDS / 20, SEEDS - 1);
    }

    private static String mutated(Random random) {
        List<String> words = new ArrayList<>(wordsOfAny(random));
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            int place = random.nextInt(words.size());
            List<String> others = random.nextBoolean() ? JUNK : wordsOfAny(random);
            String other = others.get(random.nextInt(others.size()));
            switch (random.nextInt(4)) {
                case 0 -> words.set(place, "");
                case 1 -> words.set(place, other);
                case 2 -> words.add(place, (other + " ").repeat(random.nextInt(50) == 0 ? 300 : 1));
                default -> words.subList(place + 1, words.size()).clear();
            }
        }
        return String.join(" ", words);
    }

    private static List<String> wordsOfAny(Random random) {
        return List.of(SAMPLES.get(random.nextInt(SAMPLES.size())).split(" "));
    }
}
