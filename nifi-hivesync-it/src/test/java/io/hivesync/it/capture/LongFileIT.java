package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.Binlogs;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.EventKind;
import io.hivesync.mysql.binlog.EventStream;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A binlog file of more than 4 GiB, in which offsets wrap. Needs 9 GB of disk for a while. */
@Tag("source")
@ExtendWith(LocalStack.class)
@LongTest
class LongFileIT {
    private static final long FOUR_GIB = 1L << 32;

    private final MySqlServer source;

    LongFileIT(MySqlServer source) {
        this.source = source;
    }

    @Test
    void readingGoesThroughItAndResumesInsideIt() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "only MariaDB can be made to commit two transactions together");
        String ballast = Sources.freshDatabase(source, "ballast");
        try (Probe probe = new Probe(source, 256 << 10)) {
            probe.run("CREATE TABLE t (id INT PRIMARY KEY); SET gtid_domain_id = 7; INSERT INTO t VALUES (0);");
            probe.catchUp();
            Map<String, String> before = probe.state();
            probe.restartFrom(before);
            Sources.run(
                    source,
                    ballast,
                    "CREATE TABLE big (id INT PRIMARY KEY, n INT, v LONGBLOB);"
                            + " INSERT INTO big VALUES (1, 0, REPEAT('x', 4 << 20));");
            Position start = CaptureView.endOf(source);
            writeLongFile(probe, ballast);
            probe.run("INSERT INTO t VALUES (3)");

            List<Position> ends = transactionEnds(start, 3);
            assertThat(ends.subList(0, 2)).allSatisfy(end -> {
                assertThat(end.file().file()).isEqualTo(start.file().file());
                assertThat(end.file().offset()).isGreaterThan(FOUR_GIB);
            });
            Position inside = ends.get(0);
            assertThat(transactionEnds(inside, 2)).as("by GTID").isEqualTo(ends.subList(1, 3));
            assertThat(transactionEnds(new Position(inside.file(), null, inside.serverId()), 2))
                    .as("by offset")
                    .extracting(Position::file)
                    .containsExactly(ends.get(1).file(), ends.get(2).file());
            assertThat(peek(inside.file(), ends.get(1).file()))
                    .containsOnlyOnce(EventKind.MARIADB_GTID, EventKind.COMMIT);

            probe.catchUp();
            assertThat(probe.rows("t")).extracting(row -> row.get(0)).containsExactly("0", "1", "2", "3");
        } finally {
            Sources.run(
                    source,
                    "",
                    "SET GLOBAL binlog_commit_wait_count = DEFAULT, GLOBAL binlog_commit_wait_usec = DEFAULT;"
                            + " DROP DATABASE " + ballast);
            Binlogs.reset(source, 1);
        }
    }

    /** A file ends after the commit that fills it, so only a transaction of the same group can follow the long one. */
    private void writeLongFile(Probe probe, String ballast) throws Exception {
        try (Connection writer = source.connect()) {
            Sql.execute(writer, "BEGIN");
            for (int i = 0; i < 520; i++) {
                Sql.execute(writer, "UPDATE " + ballast + ".big SET n = n + 1");
            }
            Sql.execute(writer, "INSERT INTO " + probe.database + ".t VALUES (1)");
            probe.run("SET GLOBAL binlog_commit_wait_count = 2, GLOBAL binlog_commit_wait_usec = 60000000");
            FutureTask<Void> commit = new FutureTask<>(() -> {
                Sql.execute(writer, "COMMIT");
                return null;
            });
            new Thread(commit).start();
            // A commit joins the queue straight after its prepare, and no later prepare can be flushed before it.
            Poll.until(
                    "the long transaction's prepare",
                    Mirror.PATIENCE,
                    () -> source.run("SHOW ENGINE INNODB STATUS").contains("ACTIVE (PREPARED)"));
            probe.run(
                    "SET gtid_domain_id = 7; INSERT INTO t VALUES (2); SET GLOBAL binlog_commit_wait_count = DEFAULT;");
            commit.get();
        }
    }

    private List<Position> transactionEnds(Position start, int count) throws Exception {
        List<Position> ends = new ArrayList<>();
        try (var server = SourceServer.connect(Sources.flowAccount(source));
                TransactionReader reader = new TransactionReader(server, start, table -> false)) {
            while (ends.size() < count) {
                if (reader.read().isPresent()) {
                    reader.finish();
                    ends.add(reader.position());
                }
                assertThat(reader.isIdle())
                        .as("the binlog ended after %s", ends)
                        .isFalse();
            }
        }
        return ends;
    }

    private List<EventKind> peek(FilePosition from, FilePosition to) throws Exception {
        List<EventKind> kinds = new ArrayList<>();
        try (var server = SourceServer.connect(Sources.flowAccount(source));
                EventStream stream = EventStream.peek(server, from)) {
            while (!stream.position().hasReached(to)) {
                kinds.add(stream.next().kind());
            }
            assertThat(stream.position()).isEqualTo(to);
        }
        return kinds;
    }
}
