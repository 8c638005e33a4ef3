package io.hivesync.it.destination;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The Sakila sample database, which is not part of this repository. Name its folder with -Dhivesync.sakila. */
@ExtendWith(LocalStack.class)
@Disruptive
class SakilaIT {
    private static final Path FOLDER =
            Stack.checkout().resolve(System.getProperty("hivesync.sakila", "../shared/data/sakila"));

    // The deletes and the new ids reach other tables through foreign keys and triggers.
    private static final String CHANGES = """
            INSERT INTO film (title, language_id, rating, special_features) VALUES ('NEW É', 1, 'NC-17', 'Trailers,Commentaries');
            UPDATE film SET title = LOWER(title), rental_rate = rental_rate + 0.01 WHERE film_id % 7 = 0;
            UPDATE staff SET picture = x'00FF27' WHERE staff_id = 2;
            DELETE FROM payment WHERE payment_id % 5 = 0;
            DELETE FROM rental WHERE rental_id < 50;
            UPDATE actor SET actor_id = 999 WHERE actor_id = 1;
            """;

    private final Stack stack;

    SakilaIT(Stack stack) {
        this.stack = stack;
    }

    @BeforeEach
    void needsTheData() {
        assumeTrue(Files.isDirectory(FOLDER), "Sakila is not in " + FOLDER);
    }

    @Test
    void loadedBeforeTheFlowStarts() throws Exception {
        try (Mirror mirror = new Mirror(stack, "sakila")) {
            load(mirror);
            mirror.start();

            assertWhole(mirror.assertEqual());
        }
    }

    @Test
    @LongTest
    void loadedThroughTheBinlogAndChangedAroundAKill() throws Exception {
        try (Mirror mirror = new Mirror(stack, "sakila")) {
            mirror.start();
            load(mirror);
            assertWhole(mirror.assertEqual());
            assertThat(mirror.copiedTables(mirror.database)).isEmpty();

            mirror.run(CHANGES);
            stack.nifi().kill();
            mirror.run("DELETE FROM film_actor WHERE film_id < 100; UPDATE customer SET active = 0, email = NULL;");
            stack.nifi().start();

            mirror.assertEqual();
        }
    }

    private void load(Mirror mirror) throws IOException {
        for (String file : List.of("schema.sql", "data.sql")) {
            // Latin-1 keeps the bytes of the picture as they are.
            String script = Files.readString(FOLDER.resolve(file), ISO_8859_1)
                    .replaceAll("\\bsakila\\b(?=[;.])", mirror.database);
            stack.mysql().run(Files.writeString(stack.folder().resolve(file), script, ISO_8859_1));
        }
    }

    private static void assertWhole(Verdict verdict) {
        assertThat(verdict.tables()).isEqualTo(16);
        assertThat(verdict.rows()).isEqualTo(47_273);
    }
}
