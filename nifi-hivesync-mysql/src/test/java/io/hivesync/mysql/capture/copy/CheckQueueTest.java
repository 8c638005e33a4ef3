package io.hivesync.mysql.capture.copy;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.FakeHost;
import io.hivesync.mysql.capture.ReplayServer;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CheckQueueTest {
    private static final List<TableName> NAMES = List.of(new TableName("shop", "a"), new TableName("shop", "b"));

    private final FakeHost host = new FakeHost();
    private final Map<String, TableUnavailable> faults = new ConcurrentHashMap<>();
    private final List<String> outcomes = new ArrayList<>();
    private ReplayServer listener;
    private SourceServer server;
    private CopySource source;
    private BackgroundReads reads;
    private TrackedTables tables;
    private CheckQueue queue;

    @BeforeEach
    void connect() throws Exception {
        listener = new ReplayServer("mariadb/ddl");
        CaptureSettings settings = FakeHost.settings(listener.node(), Optional.empty(), TableRules.NONE);
        server = SourceServer.connect(settings.source());
        FilePosition end = server.binlogEnd();
        source = new CopySource(server, settings.copies(), host.clock);
        reads = new BackgroundReads(server, () -> end, 2, host.clock);
        tables = new TrackedTables("db:3306", List.of(), NAMES, null, settings, host);
        queue = new CheckQueue(source, reads, tables, host.clock);
    }

    @AfterEach
    void close() throws IOException {
        reads.close();
        source.close();
        server.close();
        listener.close();
    }

    private void start() throws SQLException {
        queue.start(any -> true, table -> {
            String name = table.name().table();
            CopySource.Read<String> read = connection -> {
                if (faults.containsKey(name)) {
                    throw faults.get(name);
                }
                return name;
            };
            return new CheckQueue.Check<>(read, result -> outcomes.add(result.orElse("no " + name)));
        });
    }

    private List<String> finish() throws Exception {
        outcomes.clear();
        while (reads.isBusy()) {
            if (reads.isDue()) {
                reads.release();
            }
        }
        return outcomes;
    }

    @Test
    void aLockedTableIsLeftOutForFiveSecondsWhileTheOthersGoOn() throws Exception {
        faults.put("a", new TableUnavailable(TableUnavailable.Reason.BUSY, "it is locked."));
        start();
        assertThat(finish()).isEmpty();

        faults.clear();
        host.clock.advance(Duration.ofMillis(4999));
        start();
        assertThat(finish()).containsExactly("b");

        host.clock.advance(Duration.ofMillis(1));
        start();
        assertThat(finish()).containsExactly("a", "b");
    }

    @Test
    void aPermanentFaultIsAnOutcomeOfItsTableAlone() throws Exception {
        faults.put("a", TableUnavailable.refused("no grant."));
        start();

        assertThat(finish()).containsExactly("no a", "b");
    }

    @Test
    void aResultThatDdlHasOvertakenIsThrownAwayAndOnlyOneReadRuns() throws Exception {
        start();
        start();
        tables.find(NAMES.get(0)).forgetShape();

        assertThat(finish()).containsExactly("b");
    }
}
