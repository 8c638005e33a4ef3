package io.hivesync.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Coverage;
import io.hivesync.model.Phase;
import io.hivesync.mysql.CaptureException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs capture on binlogs that real servers wrote. The scripts, and record.sh to record them again, lie beside them. */
class RecordedBinlogsTest {
    private static List<String> changes(List<Batch> batches, String table) {
        return batches.stream()
                .filter(batch -> batch.naming().name().table().equals(table))
                .flatMap(batch -> batch.changes().stream())
                .map(change -> change.sequence().transaction() + " " + change.operation() + " "
                        + Replay.print(change.row(), " "))
                .toList();
    }

    /** Prints each batch that has rows with its table's name and columns, as in {@code t(id INT): 1}. */
    private static List<String> withColumns(List<Batch> batches) {
        return batches.stream()
                .filter(batch -> !batch.changes().isEmpty())
                .map(batch -> batch.naming().name().table()
                        + batch.definition().columns().stream()
                                .map(column -> column.name() + " " + column.type()
                                        + (column.initial() == null ? "" : " = " + column.initial()))
                                .collect(joining(", ", "(", "): "))
                        + batch.changes().stream()
                                .map(change -> Replay.print(change.row(), " "))
                                .collect(joining("; ")))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb/values", "mysql/values", "mysql/json"})
    void rowsReadAsTheServerSelectedThem(String recording) throws Exception {
        List<String> selected = new String(ReplayServer.resource(recording + ".tsv"), UTF_8)
                .lines()
                .toList();

        assertThat(Replay.rows(Replay.batchesOf(recording))).isNotEmpty().isEqualTo(selected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void onlyCommittedChangesGoOutAndBothServersNumberThemAlike(String server) throws Exception {
        List<Batch> batches = Replay.batchesOf(server + "/transactions");

        assertThat(changes(batches, "orders"))
                .containsExactly(
                        "4 INSERT 1 new",
                        "4 INSERT 2 new",
                        "4 UPDATE 1 paid",
                        "5 DELETE 2 new",
                        "5 INSERT 3 new",
                        "8 DELETE 1 paid");
        assertThat(changes(batches, "notes")).containsExactly("4 INSERT first", "5 DELETE first", "5 INSERT second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void compressedEventsReadLikeAnyOthers(String server) throws Exception {
        assertThat(changes(Replay.batchesOf(server + "/compressed"), "packed"))
                .map(change -> change.substring(2))
                .containsExactly(
                        "INSERT 1 " + "a".repeat(30),
                        "INSERT 2 " + "b".repeat(30),
                        "UPDATE 1 " + "c".repeat(30),
                        "DELETE 2 " + "b".repeat(30));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void eachRowHasTheShapeAndNameThatItsTableHadThen(String server) throws Exception {
        List<Batch> batches = Replay.batchesOf(server + "/ddl");

        assertThat(withColumns(batches))
                .containsExactly(
                        "items(id INT, name TEXT): 1 one",
                        "items(id INT, stock INT = 5, name TEXT): 2 20 two",
                        "items(id INT, title TEXT): 3 three",
                        "goods(id INT, title TEXT): 4 four",
                        "goods(id INT, title TEXT): 5 five");
        assertThat(batches).extracting(Batch::table).containsOnly(batches.get(0).table());
        List<Change> changes =
                batches.stream().flatMap(batch -> batch.changes().stream()).toList();
        Coverage last = batches.get(batches.size() - 1).coverage();
        assertThat(changes)
                .map(change -> last.floor().isAfter(change.sequence()))
                .as("emptied by the TRUNCATE")
                .containsExactly(true, true, true, true, false);
        assertThat(last.phase()).isEqualTo(Phase.DROPPED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void aStatementIsReadWithItsSessionsModeAndCharacterSet(String server) throws Exception {
        assertThat(withColumns(Replay.batchesOf(server + "/sessions")))
                .containsExactly("wide(amount DOUBLE): 0.5", "narrow(amount FLOAT): 0.5", "menu(café INT): 1");
    }

    @Test
    void anEventWithAFlippedBitStopsCapture() throws Exception {
        try (Replay replay = new Replay("mariadb/values")) {
            replay.server.events.get(replay.server.events.size() - 1)[20] ^= 1;

            assertThatThrownBy(replay::readAll)
                    .isInstanceOf(CaptureException.class)
                    .hasMessageContainingAll(ReplayServer.FILE, "fails its checksum");
        }
    }
}
