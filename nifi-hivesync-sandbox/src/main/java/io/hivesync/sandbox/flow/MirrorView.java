package io.hivesync.sandbox.flow;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.ProgressTable;
import io.hivesync.hive.pool.HiveConnector;
import io.hivesync.hive.pool.HiveLogin;
import io.hivesync.hive.pool.HivePool;
import io.hivesync.hive.pool.HiveUrl;
import io.hivesync.hive.pool.SiteFiles;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Bulletin;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A running mirror as it shows from outside: in the source's binlog, in NiFi's state and in the ledger in Hive. */
final class MirrorView implements AutoCloseable {
    private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration PROGRESS_POLL = Duration.ofMillis(700);

    private final CaptureView capture;
    private final Processor sink;
    private final Service coordinator;
    private final FlowQueue failures;
    private final List<FlowQueue> toProcessors;

    private final long lastOldBulletin;
    private final ProgressTable progressTable;
    private final HivePool hive;
    private final @Nullable LakeLedgerView lake;
    private Instant nextProgressRead = Instant.MIN;

    MirrorView(Stack stack, Group flow) throws IOException {

        this.capture = new CaptureView(stack, flow);
        this.sink = flow.processor("PutHiveChanges");
        this.coordinator = flow.service("HiveSyncCoordinator");
        this.failures = flow.queue("PutHiveChanges", "failure");
        List<String> processors = flow.processors().stream().map(Processor::id).toList();
        this.toProcessors = flow.queues().stream()
                .filter(queue -> processors.contains(queue.destinationId()) && !queue.equals(failures))
                .toList();
        this.lastOldBulletin =
                sink.bulletins().stream().mapToLong(Bulletin::id).max().orElse(-1);
        this.hive = new HivePool(
                new HiveConnector(
                        SiteFiles.read("").complete(HiveUrl.parse(stack.hive().address())),
                        new HiveLogin(HiveServer.USER, "", Identity.LOCAL, null)),
                1,
                QUERY_TIMEOUT,
                "");
        this.lake = MirrorFlow.formatOf(flow) != TableFormat.HIVE ? new LakeLedgerView(stack, flow) : null;
        this.progressTable = new ProgressTable(
                new HiveSession(hive::borrow, QUERY_TIMEOUT),
                coordinatorSetting(flow, "Housekeeping Database"),
                coordinatorSetting(flow, "Flow Name"));
    }

    static String coordinatorSetting(Group flow, String property) throws IOException {
        return flow.resolve(requireNonNull(
                        flow.service("HiveSyncCoordinator").properties().get(property)))
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    CaptureView capture() {
        return capture;
    }

    Processor sink() {
        return sink;
    }

    boolean awaitsRepair(CaptureState state) throws IOException {
        Map<String, String> requests = coordinator.state();
        return state.tables().stream().anyMatch(table -> {
            CaptureState.StoredGeneration life = table.generation();
            return life != null
                    && life.chains().stream()
                            .anyMatch(chain -> Long.parseLong(
                                            requests.getOrDefault(chain.id().key(), "0"))
                                    > chain.state().copiedAfter());
        });
    }

    /** FlowFiles on their way to Hive. */
    long waiting() throws IOException {
        long waiting = 0;
        for (FlowQueue queue : toProcessors) {
            waiting += queue.size();
        }
        return waiting;
    }

    /** Reads the ledger, which is empty until the sink has made its tables. Reads are spaced, since they compete with the merges. */
    List<Progress> progress() throws IOException {
        Poll.until(
                "the next read of progress", QUERY_TIMEOUT, () -> Instant.now().isAfter(nextProgressRead));
        try {
            return (lake == null ? progressTable.progress() : lake.progress())
                    .stream()
                            .sorted(Comparator.comparing(one -> one.table().key()))
                            .toList();
        } catch (StoreException notYet) {
            return List.of();
        } finally {
            nextProgressRead = Instant.now().plus(PROGRESS_POLL);
        }
    }

    List<String> sinkFaults() throws IOException {
        if (failures.size() > 0 && waiting() == 0) {
            return failures.flowFiles().stream()
                    .map(attributes -> attributes.getOrDefault("hivesync.error", ""))
                    .distinct()
                    .toList();
        }
        return sink.bulletins().stream()
                .filter(bulletin ->
                        bulletin.id() > lastOldBulletin && bulletin.level().equals("ERROR"))
                .map(Bulletin::message)
                .filter(message -> message.contains("stay in their queue"))
                .limit(1)
                .toList();
    }

    @Override
    public void close() {
        hive.close();
        if (lake != null) {
            lake.close();
        }
    }
}
