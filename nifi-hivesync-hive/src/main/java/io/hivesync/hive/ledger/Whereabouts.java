package io.hivesync.hive.ledger;

import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Where a flow's mirrors stand in Hive, as the {@link StatusEntry}s that go with their progress. */
public final class Whereabouts {
    private final String housekeeping;
    private final Zones zones;
    private final Function<TableId, Optional<ZoneId>> zoneOf;
    private final Function<TableId, Optional<HiveName>> ownTables;
    private final Map<TableId, HiveName> told = new ConcurrentHashMap<>();

    public Whereabouts(
            SinkSettings settings,
            Function<TableId, Optional<HiveName>> ownTables,
            Function<TableId, Optional<ZoneId>> zoneOf) {
        this.housekeeping = settings.housekeeping();
        this.zones = settings.zones();
        this.zoneOf = zoneOf;
        this.ownTables = ownTables;
    }

    public Optional<HiveName> of(TableId life) {
        return life.target().ownsTable()
                ? ownTables.apply(life)
                : Optional.of(HiveName.of(life.target().table()));
    }

    public List<StatusEntry> of(List<Progress> lives) {
        List<StatusEntry> facts = new ArrayList<>();
        for (Progress life : lives) {
            TableId id = life.table();
            Optional<HiveName> place = of(id);
            // A successor that stands aside is shown under the name that it will get.
            HiveName shown = place.filter(name -> !name.equals(HiveName.aside(housekeeping, id)))
                    .orElseGet(() -> HiveName.of(life.naming().target().table()));
            facts.addAll(zones.addTo(StatusEntries.state(life, shown), zoneOf.apply(id)));
            place.ifPresent(name -> {
                facts.add(StatusEntries.made(
                        id, id.target().existing() ? StatusEntries.Thing.MARKS : StatusEntries.Thing.TABLE, name));
                told.put(id, name);
            });
        }
        return facts;
    }

    /** Those that are not where the last facts had them. */
    public List<Progress> moved(List<Progress> lives) {
        return lives.stream()
                .filter(life -> of(life.table())
                        .filter(name -> !name.equals(told.get(life.table())))
                        .isPresent())
                .toList();
    }

    public void forget(Set<TableId> lives) {
        told.keySet().removeAll(lives);
    }
}
