package io.hivesync.iceberg;

import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.files.FileCache;
import io.hivesync.iceberg.files.LakeScans;
import io.hivesync.iceberg.ledger.Housekeeping;
import io.hivesync.iceberg.ledger.LakeFlow;
import io.hivesync.iceberg.leftover.LakeMadeTables;
import io.hivesync.iceberg.log.LakeLogs;
import io.hivesync.iceberg.mirror.LakeMirrors;
import io.hivesync.iceberg.read.LakeReader;
import io.hivesync.iceberg.upkeep.LakeUpkeep;
import io.hivesync.iceberg.upkeep.Purges;
import io.hivesync.iceberg.write.DayTags;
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

/** Iceberg tables, which it writes, reads and looks after with no query engine. */
public final class IcebergTables implements Destination {
    private static final Duration BETWEEN_STATUSES = Duration.ofSeconds(10);
    private static final Duration BETWEEN_UPKEEPS = Duration.ofSeconds(5);
    private static final Duration BETWEEN_CONDENSINGS = Duration.ofMinutes(1);

    /** What all flows of one service share. */
    public record Settings(Lake lake, FileCache cache, int formatVersion, DayTags tags, LakeUpkeep.Settings upkeep) {}

    private final Settings settings;
    private final BatchCodec codec;
    private final Clock clock;
    private final LakeFlow flow;
    private final LakeUpkeep upkeep;
    private final Housekeeping housekeeping;

    /** Connects to nothing yet. */
    public IcebergTables(
            Settings settings, String flowName, String housekeepingDatabase, BatchCodec codec, Clock clock) {
        LakeScans scans = new LakeScans(settings.cache());
        this.settings = settings;
        this.codec = codec;
        this.clock = clock;
        this.upkeep = new LakeUpkeep(settings.upkeep(), scans, clock);
        this.flow = new LakeFlow(
                flowName, housekeepingDatabase, settings.lake(), scans, settings.formatVersion(), upkeep::wrote);
        this.housekeeping = new Housekeeping(flow);
    }

    @Override
    public void require(Target target) {
        // A target that Iceberg cannot hold is refused by its own table, so that the others go on.
    }

    @Override
    public boolean commitsTogether() {
        return false;
    }

    @Override
    public Optional<ZoneId> dayZone() {
        return Optional.of(settings.tags().zone());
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
        return new LakeMirrors(flow, ledger(), housekeeping.held(codec), settings.tags());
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
                flow,
                housekeeping,
                housekeeping.held(codec),
                new Purges(settings.upkeep().files(), clock));
    }

    @Override
    public List<Upkeep> upkeep() {
        Ledger ledger = ledger();
        return List.of(
                new Upkeep("show the state of the tables", BETWEEN_STATUSES, housekeeping::showStatus),
                new Upkeep("condense the ledger", BETWEEN_CONDENSINGS, () -> ledger.condense(Set.of())),
                new Upkeep("look after a table", BETWEEN_UPKEEPS, upkeep::run));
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
