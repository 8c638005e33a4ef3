package io.hivesync.leftover;

import com.google.common.collect.Comparators;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.model.rules.MaskKey;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Backoff;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Decides when to look for leftovers. Its statements can take long, so it needs a thread that no other upkeep shares. */
public final class Cleanup {
    private static final Duration PAUSE = Duration.ofSeconds(3);
    private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(10);

    /** What it needs from the processor that runs it. */
    public interface Host {
        /** Returns whether this node does the work, which one node of a cluster does for all. */
        boolean isInCharge();

        /** Returns the Mask Key with this fingerprint, if a capture that runs on this node has it. */
        Optional<MaskKey> maskKey(String fingerprint);

        List<Exclusions> exclusions() throws IOException;

        void info(String message);

        void warn(String message);
    }

    private final Host host;
    private final Clock clock;
    private final Inventory inventory;
    private final Retention retention;
    private final ColumnClearer clearer;
    private final Duration betweenLooks;
    private final Alarm nextLook;
    private final Backoff unsettled = new Backoff(PAUSE, BETWEEN_LOOKS);
    private final Backoff outage = new Backoff(PAUSE, BETWEEN_LOOKS);
    private List<Exclusions> known = List.of();

    /** Connects to nothing yet. A table that was set aside stays as long as {@code kept} says, or else for ever. */
    public Cleanup(MadeTables tables, Optional<Duration> kept, Host host, Clock clock) {
        this.host = host;
        this.clock = clock;
        this.inventory = new Inventory(tables);
        this.retention = new Retention(tables, kept, host);
        this.clearer = new ColumnClearer(tables, host);
        this.betweenLooks = Comparators.min(kept.orElse(BETWEEN_LOOKS), BETWEEN_LOOKS);
        this.nextLook = new Alarm(clock).set(kept.isPresent() ? Duration.ZERO : BETWEEN_LOOKS);
    }

    public Destination.Upkeep upkeep() {
        return new Destination.Upkeep("clean up excluded columns and tables that were set aside", PAUSE, this::attend);
    }

    private void attend() throws StoreException, IOException {
        if (!host.isInCharge() || outage.isWaiting(clock.now())) {
            return;
        }
        try {
            List<Exclusions> now = host.exclusions();
            boolean hasNew = now.stream().anyMatch(Exclusions::mayHaveNew);
            if (hasNew && !now.equals(known)) {
                unsettled.succeeded();
                nextLook.set(Duration.ZERO);
            }
            known = now;
            if (nextLook.isDue()) {
                look(hasNew ? now : List.of());
            }
            clearer.attend(clock.now());
            outage.succeeded();
        } catch (StoreException | IOException | RuntimeException e) {
            outage.failed(clock.now());
            throw e;
        }
    }

    // A copy can take a second or a day, so the pauses grow while one is awaited.
    private void look(List<Exclusions> exclusions) throws StoreException {
        Inventory.Listing listing = inventory.list();
        retention.apply(listing, clock.now());
        boolean settled = clearer.clear(listing, exclusions);
        nextLook.set(settled ? betweenLooks : Comparators.min(unsettled.failed(clock.now()), betweenLooks));
    }
}
