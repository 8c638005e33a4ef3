package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.OwnServers;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.it.support.TableRows;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * With lower_case_table_names=2, the catalog says Orders and the binlog says orders. The server allows that only on a file system that
 * ignores letter case, so its files get their second names by hand.
 */
@ExtendWith(LocalStack.class)
class LetterCaseIT {
    @Test
    void aTableHasOneMirrorAndKeepsItsRule(MySqlServer usual, @TempDir Path folder) throws Exception {
        assumeTrue(Sources.isMariaDb(usual), "MySQL fixes this setting when its data folder is made");
        try (OwnServers servers = new OwnServers(folder)) {
            MySqlServer source = servers.start("source", List.of());
            try (Probe probe = new Probe(source, 1 << 20)) {
                probe.tables = "Orders";
                probe.rules("- {table: Orders, exclude: secret}");
                // This leaves a state with the catalog's spelling, as version 1.0.0 did.
                probe.run(
                        "CREATE TABLE Orders (id INT PRIMARY KEY, secret INT) ENGINE = MyISAM; INSERT INTO Orders VALUES (1, 7)");
                probe.catchUp();
                probe.close();
                ignoreCase(source, folder.resolve("source/mysql/data"), probe.database);

                probe.run("INSERT INTO Orders VALUES (2, 7)");
                assertHolds(probe, "1", "2");
                probe.run("DELETE FROM ORDERS WHERE id = 1");
                assertHolds(probe, "2");

                probe.restartFrom(Map.of());
                probe.batches.clear();
                probe.catchUp();
                probe.run("INSERT INTO Orders VALUES (3, 7)");
                assertHolds(probe, "2", "3");
            }
        }
    }

    private static void ignoreCase(MySqlServer source, Path data, String database) throws Exception {
        // The server makes a file of this name in lower case, and looks for it in upper case.
        String host = Sources.select(source, "SELECT @@hostname").get(0).get(0);
        Files.createDirectory(data.resolve(host.replaceFirst("\\..*", "") + ".LOWER-TEST"));
        for (String ending : List.of(".frm", ".MYI", ".MYD")) {
            Files.createLink(data.resolve(database + "/orders" + ending), data.resolve(database + "/Orders" + ending));
        }
        source.restart(List.of("--lower-case-table-names=2"));
        assertThat(Sources.select(source, "SELECT @@lower_case_table_names")).containsExactly(List.of("2"));
    }

    private static void assertHolds(Probe probe, String... ids) throws Exception {
        probe.catchUp();
        assertThat(ModelMirror.of(probe.batches, new Random(1)).values())
                .containsExactly(new TableRows(
                        List.of("id"), Stream.of(ids).map(List::of).toList()));
    }
}
