package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Binlogs;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.binlog.EventKind;
import io.hivesync.mysql.binlog.EventStream;
import io.hivesync.mysql.binlog.QueryEvent;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that a real server's binlog can take. */
@Tag("source")
@Tag("mysql")
@ExtendWith(LocalStack.class)
class FormatsIT {
    private static final String COMPRESS = "SET binlog_transaction_compression = ON;";

    private final MySqlServer source;
    private final Probe probe;

    FormatsIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, 256 << 10);
        probe.catchUp();
        probe.run("CREATE TABLE t (id INT PRIMARY KEY, v MEDIUMTEXT)");
        probe.catchUp();
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private List<String> ids() {
        return probe.rows("t").stream().map(row -> row.get(0)).toList();
    }

    private void assertFollowed(String table, String columns) throws Exception {
        probe.catchUp();
        assertThat(probe.hasCopied(table)).as("%s", probe.messages).isFalse();
        assertThat(probe.rows(table))
                .isEqualTo(Sources.select(
                        source, "SELECT " + columns + " FROM " + probe.database + "." + table + " ORDER BY id"));
    }

    private List<String> eventTypesSince(FilePosition start) throws Exception {
        return Sources.select(source, "SHOW BINLOG EVENTS IN '" + start.file() + "' FROM " + start.offset()).stream()
                .map(event -> event.get(2))
                .toList();
    }

    /** Runs a script with compression on, and makes sure that the server did compress. */
    private void runCompressed(String script) throws Exception {
        assumeTrue(!Sources.isMariaDb(source), "a feature of MySQL");
        FilePosition start = CaptureView.endOf(source).file();
        probe.run(COMPRESS + script);
        assertThat(eventTypesSince(start)).contains("Transaction_payload");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 19, 22})
    void compressedTransactionsOfEachWindowSize(int level) throws Exception {
        runCompressed("SET binlog_transaction_compression_level_zstd = " + level
                + "; INSERT INTO t SELECT n, REPEAT(SHA2(n, 256), 20) FROM " + Numbers.below(300)
                + " ORDER BY n; INSERT INTO t VALUES (300, REPEAT('x', 500));");

        assertFollowed("t", "id, v");
    }

    @Test
    void aCompressedTransactionLargerThanItsBuffer() throws Exception {
        runCompressed("INSERT INTO t SELECT n, REPEAT(SHA2(n, 256), 16000) FROM " + Numbers.below(20) + " ORDER BY n");

        assertFollowed("t", "id, v");
    }

    @Test
    void savepointsAndXaInsideCompressedTransactions() throws Exception {
        String row = "INSERT INTO t VALUES (%d, REPEAT('x', 900));";
        runCompressed("BEGIN;" + row.formatted(1) + "SAVEPOINT a;" + row.formatted(2) + "ROLLBACK TO a; COMMIT;");
        runCompressed("XA START 'no';" + row.formatted(3) + "XA END 'no'; XA PREPARE 'no';");
        runCompressed("XA START 'yes';" + row.formatted(4) + "XA END 'yes'; XA PREPARE 'yes';");
        runCompressed("XA START 'now';" + row.formatted(5) + "XA END 'now'; XA COMMIT 'now' ONE PHASE;");
        probe.catchUp();
        List<String> beforeCommit = ids();
        probe.restartFrom(probe.state());
        probe.run(COMPRESS + "XA ROLLBACK 'no'; XA COMMIT 'yes';");
        probe.catchUp();

        assertThat(beforeCommit).containsExactly("1", "5");
        assertThat(ids()).containsExactly("1", "5", "4");
    }

    @Test
    void aLookAheadSeesEveryEventInsideACompressedTransaction() throws Exception {
        FilePosition start = CaptureView.endOf(source).file();
        runCompressed("INSERT INTO t VALUES (1, REPEAT('x', 900))");
        FilePosition end = CaptureView.endOf(source).file();

        List<EventKind> kinds = new ArrayList<>();
        try (var server = SourceServer.connect(Sources.flowAccount(source));
                EventStream stream = EventStream.peek(server, start)) {
            while (!stream.position().hasReached(end)) {
                kinds.add(stream.next().kind());
            }
            assertThat(stream.position()).isEqualTo(end);
        }

        assertThat(kinds).endsWith(EventKind.QUERY, EventKind.TABLE_MAP, EventKind.INSERT_ROWS, EventKind.COMMIT);
    }

    @Test
    void statementsOnTemporaryTablesAreMarkedAndSoAreSomeOthers() throws Exception {
        probe.close();
        FilePosition start = CaptureView.endOf(source).file();
        probe.run("SET binlog_format = STATEMENT; CREATE TEMPORARY TABLE t (n INT); ALTER TABLE t ADD hidden INT;"
                + " DROP TEMPORARY TABLE t; ALTER TABLE t ADD shown INT;"
                + " INSERT INTO t (id) VALUES (CONNECTION_ID()); DROP TABLE t;");
        FilePosition end = CaptureView.endOf(source).file();

        Map<String, Boolean> marked = new HashMap<>();
        try (var server = SourceServer.connect(Sources.flowAccount(source));
                EventStream stream = EventStream.peek(server, start)) {
            while (!stream.position().hasReached(end)) {
                Event event = stream.next();
                if (event.kind() == EventKind.QUERY) {
                    marked.put(QueryEvent.of(event).serverText(), event.usesTemporaryTables());
                }
            }
        }
        assertThat(marked)
                .containsEntry("ALTER TABLE t ADD hidden INT", true)
                .containsEntry("ALTER TABLE t ADD shown INT", false)
                .containsEntry("INSERT INTO t (id) VALUES (CONNECTION_ID())", true)
                .containsEntry("DROP TABLE `t` /* generated by server */", true);
    }

    @Test
    void mariaDbsCompressedEvents() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "a feature of MariaDB");
        FilePosition start = CaptureView.endOf(source).file();
        probe.run("SET GLOBAL log_bin_compress = ON");
        try {
            probe.run("CREATE TABLE z (id INT PRIMARY KEY, v TEXT) COMMENT '" + "x".repeat(300)
                    + "'; INSERT INTO z VALUES (1, REPEAT('y', 900));");
        } finally {
            probe.run("SET GLOBAL log_bin_compress = DEFAULT");
        }

        assertThat(eventTypesSince(start)).contains("Query_compressed", "Write_rows_compressed_v1");
        assertFollowed("z", "id, v");
    }

    /** The header byte counts towards the length, so that 255 bytes need a longer prefix than 254. */
    @Test
    void mariaDbsCompressedColumns() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "a feature of MariaDB");
        String fill = "INSERT INTO z SELECT n + %d, LEFT(v, 254), LEFT(v, 255), v, LEFT(v, 200), v FROM (SELECT n,"
                + " IF(n = 1, NULL, REPEAT(IF(n %% 2, 'é', LEFT(SHA2(n, 256), 32)), n * n)) v FROM " + Numbers.below(20)
                + ") made ORDER BY n;";
        probe.run("CREATE TABLE z (id INT PRIMARY KEY, a VARCHAR(254) COMPRESSED CHARSET latin1,"
                + " b VARCHAR(255) COMPRESSED CHARSET latin1, c VARCHAR(12000) COMPRESSED CHARSET utf8mb4,"
                + " d TINYTEXT COMPRESSED CHARSET latin1, e LONGTEXT COMPRESSED CHARSET utf16);"
                + fill.formatted(0) + "SET column_compression_zlib_wrap = ON;" + fill.formatted(20)
                + "CREATE TABLE b (id INT PRIMARY KEY, v VARBINARY(900) COMPRESSED, w BLOB COMPRESSED);"
                + " INSERT INTO b VALUES (1, REPEAT(x'00ff', 400), REPEAT(x'80', 3000)), (2, '', x'00');");
        assertFollowed("z", "id, a, b, c, d, e");
        List<List<String>> followed = probe.rows("z");

        assertThat(probe.changes("b"))
                .extracting(change -> change.row().values().subList(1, 3).stream()
                        .map(bytes -> HexFormat.of().formatHex((byte[]) bytes))
                        .toList())
                .containsExactly(List.of("00ff".repeat(400), "80".repeat(3000)), List.of("", "00"));

        probe.restartFrom(Map.of());
        probe.catchUp();
        assertThat(probe.rows("z").subList(followed.size(), 2 * followed.size()))
                .isEqualTo(followed);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void fileNumbersGrowPastSixDigits(boolean byGtid) throws Exception {
        probe.restartFrom(Map.of());
        Binlogs.reset(source, 999_999);
        try {
            probe.catchUp();
            probe.run("INSERT INTO t VALUES (1, '')");
            probe.catchUp();
            for (int id = 2; id <= 4; id += 2) {
                probe.restartFrom(byGtid ? probe.state() : Binlogs.withoutGtids(probe.state()));
                probe.run("INSERT INTO t VALUES (" + id + ", ''); FLUSH BINARY LOGS; INSERT INTO t VALUES (" + (id + 1)
                        + ", '');");
                probe.catchUp();
            }

            assertThat(ids()).containsExactly("1", "2", "3", "4", "5");
            assertThat(probe.state()).containsValue("binlog.1000001");
        } finally {
            probe.close();
            Binlogs.reset(source, 1);
        }
    }
}
