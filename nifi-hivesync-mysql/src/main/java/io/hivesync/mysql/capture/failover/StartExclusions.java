package io.hivesync.mysql.capture.failover;

import io.hivesync.model.Names;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.mysql.capture.tables.TrackedTable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out what a start of capture excludes, from its rules and from the state that the last run left. */
public final class StartExclusions {
    private StartExclusions() {}

    /** Returns the earlier record if the rules exclude what they did. Only otherwise does it decode the state. */
    public static Exclusions of(CaptureSettings settings, Map<String, String> state, Optional<Exclusions> earlier) {
        Exclusions.Rules rules = Exclusions.Rules.of(
                state.getOrDefault("source", settings.source().nodes().get(0).toString()),
                Exclusions.Tables.of(settings.databases(), settings.tables()),
                settings.rules());
        if (earlier.isPresent() && earlier.get().rules().equals(rules)) {
            return earlier.get();
        }
        Optional<CaptureState> stored = settings.rules().protectColumns() ? StateCodec.decode(state) : Optional.empty();
        Map<String, Exclusions.Sent> sent = new TreeMap<>();
        for (CaptureState.Table known : stored.map(CaptureState::tables).orElse(List.of())) {
            String key = Exclusions.keyOf(known.name());
            sentOf(
                            TrackedTable.restore(known),
                            settings,
                            earlier.map(record -> record.sent().get(key)))
                    .ifPresent(columns -> sent.put(key, columns));
        }
        long firstBatch =
                Outbox.numberOfRunAfter(stored.map(CaptureState::batch).orElse(0L));
        return earlier.map(record -> record.changedTo(rules, sent, firstBatch))
                .orElseGet(() -> Exclusions.first(rules, sent, firstBatch));
    }

    // What an earlier change of the rules found stays while it is excluded, since the sink may not have cleared it yet.
    private static Optional<Exclusions.Sent> sentOf(
            TrackedTable table, CaptureSettings settings, Optional<Exclusions.Sent> earlier) {
        if (table.generation() == null) {
            return Optional.empty();
        }
        List<String> sent = table.chain().definition().columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
        List<String> names = table.ruled()
                .judging(sent, table.name(), settings.rules())
                .excludedNames(settings.rules().of(table.name()), settings.rules());
        Predicate<String> isExcluded = column -> names.stream().anyMatch(name -> Names.areOfOneColumn(name, column));
        List<String> now = sent.stream().filter(isExcluded).toList();
        List<String> all = Stream.concat(
                        earlier.stream().flatMap(old -> old.columns().stream()).filter(isExcluded), now.stream())
                .distinct()
                .toList();
        return all.isEmpty()
                ? Optional.empty()
                : Optional.of(new Exclusions.Sent(
                        now.isEmpty()
                                ? earlier.orElseThrow().generation()
                                : table.chain().id().created(),
                        all));
    }
}
