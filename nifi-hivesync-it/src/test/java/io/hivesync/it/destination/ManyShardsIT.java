package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** 1,024 shards on two servers, each with a capture of its own in one flow. */
@ExtendWith(LocalStack.class)
@LongTest
@Isolated
class ManyShardsIT {
    private static final int DATABASES_PER_SERVER = 8;
    private static final int TABLES = 64;

    private record Shard(MySqlServer server, String table) {}

    private final List<Shard> shards = new ArrayList<>();

    @ParameterizedTest
    @EnumSource(WritePath.class)
    void mergeIntoOneTable(WritePath path, Stack stack) throws Exception {
        Stack second = new Stack(LocalStack.folder(".hivesync-shards"), Lifetime.THIS_JVM);
        second.purge();
        second.choose(stack.mysql().source());
        second.mysql().start();
        String rules = "- {table: 'orders_\\d+', database: '.*_shop_\\d+', target-table: orders, shards: true}";
        try (Mirror mirror = new Mirror(stack, path, "many", Map.of("Table Rules", rules))) {
            mirror.capture().setProperties(Map.of("Target Database", mirror.database));
            create(stack.mysql(), mirror.database, 0);
            create(second.mysql(), mirror.database, DATABASES_PER_SERVER);
            Map<String, String> properties = new HashMap<>(mirror.capture().properties());
            properties.putAll(Map.of("MySQL Nodes", second.mysql().address(), "Password", MySqlServer.FLOW_PASSWORD));
            mirror.group.connect(
                    mirror.group.createProcessor("io.hivesync.nifi.CaptureMySQLChanges", properties),
                    "success",
                    mirror.sink());
            mirror.group.start();
            awaitEqual(mirror, "first copy", "n");

            onEach("UPDATE % SET n = n + 5 WHERE id = 1; DELETE FROM % WHERE id = 2;");
            shards.get(700).server().run("TRUNCATE " + shards.get(700).table());
            awaitEqual(mirror, "a change to each", "n");

            onEach("ALTER TABLE % ADD tax INT NOT NULL DEFAULT 7; UPDATE % SET tax = n WHERE id = 3;");
            awaitEqual(mirror, "an ALTER on each", "tax");
            assertThat(
                            mirror.hive(
                                    "SELECT COUNT(DISTINCT `_hs_source`), SUM(IF(SUBSTR(`_hs_seq`, 27, 1) = '4' AND id = 1, 1, 0)) FROM orders"))
                    .containsExactly("1023\t0");
        } finally {
            second.purge();
            for (int database = 0; database < DATABASES_PER_SERVER && !shards.isEmpty(); database++) {
                stack.mysql()
                        .run("DROP DATABASE "
                                + shards.get(database * TABLES).table().split("\\.", -1)[0]);
            }
        }
    }

    private void create(MySqlServer server, String prefix, int first) throws IOException {
        StringBuilder script = new StringBuilder();
        for (int number = first; number < first + DATABASES_PER_SERVER; number++) {
            String database = "%s_shop_%02d".formatted(prefix, number);
            script.append("CREATE DATABASE " + database + ";");
            for (int table = 0; table < TABLES; table++) {
                String name = "%s.orders_%02d".formatted(database, table);
                shards.add(new Shard(server, name));
                script.append(
                        "CREATE TABLE %1$s (id INT PRIMARY KEY, n INT); INSERT INTO %1$s VALUES (1, %2$d), (2, 2), (3, 3), (4, 4);"
                                .formatted(name, shards.size()));
            }
        }
        server.run(script.toString());
    }

    private Map<MySqlServer, List<String>> byServer() {
        return shards.stream()
                .collect(Collectors.groupingBy(Shard::server, Collectors.mapping(Shard::table, Collectors.toList())));
    }

    private void onEach(String statements) throws IOException {
        for (Map.Entry<MySqlServer, List<String>> server : byServer().entrySet()) {
            server.getKey()
                    .run(server.getValue().stream()
                            .map(table -> statements.replace("%", table))
                            .collect(Collectors.joining()));
        }
    }

    private void awaitEqual(Mirror mirror, String step, String column) throws Exception {
        Instant start = Instant.now();
        List<String> expected = new ArrayList<>();
        for (Map.Entry<MySqlServer, List<String>> server : byServer().entrySet()) {
            String address = server.getKey().address();
            String script = server.getValue().stream()
                    .map(table -> "SELECT '%s/%s', id, %s FROM %2$s;".formatted(address, table, column))
                    .collect(Collectors.joining());
            expected.addAll(
                    server.getKey().run(script, "--skip-column-names").lines().toList());
        }
        Collections.sort(expected);
        List<String> actual = List.of();
        while (!actual.equals(expected) && Instant.now().isBefore(start.plus(Mirror.PATIENCE))) {
            Thread.sleep(2000);
            try {
                actual = mirror.hive("SELECT `_hs_source`, id, " + column + " FROM orders").stream()
                        .sorted()
                        .toList();
            } catch (SQLException | IOException notYet) {
                // The table or the column is still to come.
            }
        }
        assertThat(actual).as("%s: %s", step, mirror.group.bulletins()).isEqualTo(expected);
        System.out.println(
                step + " took " + Duration.between(start, Instant.now()).toSeconds() + " s");
    }
}
