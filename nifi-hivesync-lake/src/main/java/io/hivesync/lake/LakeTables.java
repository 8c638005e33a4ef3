package io.hivesync.lake;

import io.hivesync.lake.ledger.Housekeeping;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.lake.leftover.LakeMadeTables;
import io.hivesync.lake.leftover.Purges;
import io.hivesync.lake.log.LakeLogs;
import io.hivesync.lake.mirror.LakeMirrors;
import io.hivesync.lake.read.LakeReader;
import io.hivesync.lake.table.LakeFormat;
import io.hivesync.leftover.MadeTables;
import io.hivesync.model.Target;
import io.hivesync.status.LedgerCache;
import io.hivesync.store.BatchCodec;
import io.hivesync.store.Destination;
import io.hivesync.store.Ledger;
import io.hivesync.store.LogStore;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.MirrorStore;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The tables of a lake format, which it writes, reads and looks after with no query engine. */
public final class LakeTables implements Destination {
    private static final Duration BETWEEN_STATUSES = Duration.ofSeconds(10);
    private static final Duration BETWEEN_UPKEEPS = Duration.ofSeconds(5);
    private static final Duration BETWEEN_CONDENSINGS = Duration.ofMinutes(1);

    private final LakeFormat format;
    private final BatchCodec codec;
    private final Clock clock;
    private final LakeFlow flow;

    private final Housekeeping housekeeping;

    /** Connects to nothing yet. */
    public LakeTables(LakeFormat format, String flowName, String housekeepingDatabase, BatchCodec codec, Clock clock) {
        this.format = format;
        this.codec = codec;
        this.clock = clock;
        this.flow = new LakeFlow(flowName, housekeepingDatabase, format);
        this.housekeeping = new Housekeeping(flow);
    }

    @Override
    public void require(Target target) {
        // A target that a lake cannot hold is refused by its own table, so that the others go on.
    }

    @Override
    public boolean commitsTogether() {
        return false;
    }

    @Override
    public Optional<ZoneId> dayZone() {
        return format.dayZone();
    }

    @Override
    public boolean pausesInBacklog() {
        return false;
    }

    @Override
    public Ledger ledger() {
        return housekeeping.ledger();
    }

    @Override
    public MirrorStore mirrors() {
        return new LakeMirrors(flow, ledger(), housekeeping.held(codec));
    }

    @Override
    public LogStore logs() {
        return new LakeLogs(flow);
    }

    @Override
    public MirrorReader reader() {
        return new LakeReader(flow, new LedgerCache(ledger(), clock));
    }

    /** Its steps end with this destination's others. */
    public MadeTables madeTables() {
        return new LakeMadeTables(
                flow, housekeeping, housekeeping.held(codec), new Purges(format.fileRetention(), clock));
    }

    @Override
    public List<Upkeep> upkeep() {
        Ledger ledger = ledger();
        return List.of(
                new Upkeep("show the state of the tables", BETWEEN_STATUSES, housekeeping::showStatus),
                new Upkeep("condense the ledger", BETWEEN_CONDENSINGS, () -> ledger.condense(Set.of())),
                new Upkeep("look after a table", BETWEEN_UPKEEPS, format::lookAfter));
    }

    @Override
    public void cancel() {
        flow.scans().cancel();
    }

    @Override
    public void close() {
        cancel();
    }
}
