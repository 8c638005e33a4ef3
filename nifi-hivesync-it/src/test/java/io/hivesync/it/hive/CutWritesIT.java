package io.hivesync.it.hive;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.jdbc.Ddl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.it.support.FrozenFolders;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.it.support.TableLock;
import io.hivesync.it.support.WatchedConnections;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A statement that is cut short, or that the warehouse refuses, must leave its table readable. */
@ExtendWith(LocalStack.class)
class CutWritesIT {
    @Test
    void aRenameWhoseFolderCannotMoveIsTakenBack(HiveServer hive) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1)));
        TableName elsewhere = new TableName(table.database + "_other", "u");
        Batch renamed = table.rename(elsewhere);
        hive.run("CREATE DATABASE " + elsewhere.database());
        FrozenFolders frozen = new FrozenFolders(
                List.of(folderOf(hive, table), folderOf(hive, table).resolveSibling(elsewhere.database() + ".db")));
        try (frozen) {
            assertThat(sink.apply(List.of(renamed), Instant.now()).values())
                    .singleElement()
                    .matches(fault -> !fault.isPermanent() && fault.getMessage().contains("could not move"));
            assertThat(table.hive("SELECT id FROM t")).containsExactly("1");
        }
        MadeUpTable.apply(sink, renamed, table.write(Row.of(2)));
        assertThat(table.hive("SELECT id FROM " + elsewhere.database() + ".u")).containsExactlyInAnyOrder("1", "2");
        assertThat(folderOf(hive, table).resolve("t")).doesNotExist();
    }

    @Test
    void aRenameThatTheMetastoreNeverCommittedNamesItsRemedy(HiveServer hive) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1)));
        Batch renamed = table.rename(new TableName(table.database, "u"));
        Path own = folderOf(hive, table).resolve("t");
        Files.move(own, own.resolveSibling("u"));

        assertThat(sink.apply(List.of(renamed), Instant.now()).values())
                .singleElement()
                .satisfies(fault -> assertThat(fault.getMessage())
                        .contains("is in the way", "/warehouse/" + table.database + ".db/t. "));

        Files.move(own.resolveSibling("u"), own);
        MadeUpTable.apply(sink, renamed);
        assertThat(table.hive("SELECT id FROM u")).containsExactly("1");
    }

    private static Path folderOf(HiveServer hive, MadeUpTable table) {
        return hive.databaseFolder(table.database);
    }

    @Test
    void aWriteBySqlPutsOnlyDeltasAndHiddenFilesIntoTheFolder(HiveServer hive) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        BatchApplier sink = table.newSink(null);
        MadeUpTable.apply(sink, table.write(Row.of(0)));
        Path folder = folderOf(hive, table).resolve("t");
        try (WatchService watch = folder.getFileSystem().newWatchService()) {
            var key = folder.register(watch, ENTRY_CREATE);
            MadeUpTable.apply(sink, table.write(Row.of(1)));
            new HiveSession(Sinks.connections(hive), Duration.ZERO)
                    .executeWrite("DELETE FROM " + table.name().quoted() + " WHERE id = 1");
            // The events come in order, but on another thread. A file made last shows that all have come.
            Files.createFile(folder.resolve(".last"));
            List<String> made = new ArrayList<>();
            Poll.until("the folder's events", Mirror.PATIENCE, () -> {
                key.pollEvents().forEach(event -> made.add(event.context().toString()));
                return made.contains(".last");
            });
            assertThat(made)
                    .anyMatch(name -> name.startsWith("delta_"))
                    .anyMatch(name -> name.startsWith("delete_delta_"))
                    .allMatch(name -> name.matches("(delta_|delete_delta_|[._]).*"));
        }
    }

    @Test
    void aRenameOnAUsedSessionGivesWayToTheQueriesBehindIt(HiveServer hive) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1)));
        CompletableFuture<TableLock> compaction = new CompletableFuture<>();
        // A pooled session has run statements before, and then ignores a new hive.lock.numretries.
        ConnectionSource used = () -> {
            Connection connection = Sinks.connections(hive).get();
            try (Statement statement = connection.createStatement()) {
                statement.execute("SELECT 1");
            }
            return WatchedConnections.watch(connection, (statement, sql) -> {
                if (sql.contains("RENAME") && !compaction.isDone()) {
                    assertThatCode(() -> compaction.complete(TableLock.takeToRead(hive, table.database, "t")))
                            .doesNotThrowAnyException();
                }
            });
        };
        Ddl ddl = new HiveSession(used, Mirror.PATIENCE).ddl();
        HiveName renamed = new HiveName(table.database, "u");

        try {
            assertThatThrownBy(() -> ddl.rename(table.name(), renamed))
                    .hasMessageContaining("holds a lock on " + table.name());
            assertThat(table.hive("SELECT id FROM t")).containsExactly("1");
        } finally {
            compaction.get().release();
        }

        ddl.rename(table.name(), renamed);
        assertThat(table.hive("SELECT id FROM u")).containsExactly("1");
    }

    @Test
    void aFirstCopyGetsItsNameInTheMetastoreUnlessItIsLocked(HiveServer hive) throws Exception {
        for (boolean locked : List.of(false, true)) {
            Column id = Column.of(1, "id", ColumnType.INT);
            MadeUpTable table = new MadeUpTable(hive, id);
            BatchApplier sink = table.newSink(Sinks.warehouse(hive, WritePath.DIRECT));
            Batch copy = table.copy(List.of(id), Row.of(1));
            if (locked) {
                TableLock lock = TableLock.takeToRead(hive, table.database, "t");
                AtomicBoolean released = new AtomicBoolean();
                table.refuse(sql -> {
                    if (sql.startsWith("SHOW LOCKS") && !released.getAndSet(true)) {
                        assertThatCode(lock::release).doesNotThrowAnyException();
                    }
                    return false;
                });
            }

            MadeUpTable.apply(sink, copy);
            MadeUpTable.apply(sink, table.write(Row.of(2)));

            assertThat(table.statements.stream().anyMatch(sql -> sql.contains("RENAME")))
                    .isEqualTo(locked);
            assertThat(table.hive("SHOW TABLES")).containsExactly("t");
            assertThat(table.hive("SELECT id FROM t")).containsExactlyInAnyOrder("1", "2");
        }
    }
}
