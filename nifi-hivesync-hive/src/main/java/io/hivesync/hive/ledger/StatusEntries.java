package io.hivesync.hive.ledger;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.model.Coverage;
import io.hivesync.model.HiveName;
import io.hivesync.model.Naming;
import io.hivesync.model.Phase;
import io.hivesync.model.Stoppage;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Tally;
import io.hivesync.model.Target;
import io.hivesync.store.Progress;
import io.hivesync.store.StatusEntry;
import io.hivesync.util.Digests;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Words what has become of tables as {@link StatusEntry}s. */
public final class StatusEntries {
    static final String STATE = "state";
    static final String FAILED = "failed";
    static final String GONE = "gone";

    private static final String SOURCE = "source";
    private static final String DATABASE = "source_database";
    private static final String TABLE = "source_table";
    private static final String REASON = "reason";
    private static final String GOES_ON = " 0 ";
    private static final String ENDED = " 1 ";
    private static final int SUBJECT_DIGITS = 24;
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** What a flow leaves in Hive. */
    public enum Thing {
        TABLE,
        VIEW,
        /** The properties by which it holds a user's table. */
        MARKS
    }

    private StatusEntries() {}

    /** The state and the freshness of a life whose progress is being recorded. */
    public static List<StatusEntry> state(Progress life, HiveName table) {
        TableId id = life.table();
        Coverage watermark = life.watermark();
        List<StatusEntry> facts = new ArrayList<>();
        for (Naming naming : life.names()) {
            boolean gone = life.dropped() || !naming.equals(life.naming());
            facts.add(state(id, naming, watermark.number(), gone ? Map.of(STATE, GONE) : valuesOf(life, table)));
        }
        if (watermark.phase() == Phase.STREAMING && watermark.sourceTime() > 0) {
            Instant time = Instant.ofEpochMilli(watermark.sourceTime());
            facts.add(new StatusEntry(
                    sortable(watermark.sourceTime()),
                    StatusEntry.Kind.FRESH,
                    subject(id, life.naming()),
                    id.key(),
                    Map.of("time", SECONDS.format(time), "second", Long.toString(time.getEpochSecond()))));
        }
        return facts;
    }

    private static Map<String, String> valuesOf(Progress life, HiveName table) {
        Map<String, String> values = identity(life.table(), life.naming(), table);
        for (Tally.Kind kind : Tally.Kind.values()) {
            values.put(columnOf(kind), Long.toString(life.tally().count(kind)));
        }
        Coverage watermark = life.watermark();
        if (life.hasGap()) {
            values.put(STATE, "stale");
            values.put(
                    REASON,
                    "Batch " + life.newestMissing() + " has not arrived. The table is copied again unless it comes"
                            + " within Missing Batch Timeout.");
        } else if (watermark.phase() == Phase.COPYING) {
            values.put(STATE, "copying");
            values.put("rows_copied", Long.toString(watermark.copied().rows()));
            values.put("rows_estimated", Long.toString(watermark.copied().estimate()));
        } else {
            values.put(STATE, "streaming");
        }
        return values;
    }

    static String columnOf(Tally.Kind kind) {
        return "total_" + kind.name().toLowerCase(Locale.ROOT);
    }

    /** It holds until the watermark has reached the batch, whether that is sent again or a copy makes it needless. */
    static StatusEntry refused(TableId id, Naming naming, Coverage batch, String reason) {
        Map<String, String> values =
                identity(id, naming, HiveName.of(naming.target().table()));
        values.putAll(Map.of(STATE, FAILED, REASON, reason));
        return state(id, naming, batch.number(), batch.phase() == Phase.DROPPED ? Map.of(STATE, GONE) : values);
    }

    // Clocks decide only between facts of one batch.
    private static StatusEntry state(TableId id, Naming naming, long batch, Map<String, String> values) {
        String rank = naming.since() + " " + id.created() + (GONE.equals(values.get(STATE)) ? ENDED : GOES_ON)
                + sortable(batch) + " " + now();
        return new StatusEntry(rank, StatusEntry.Kind.STATE, subject(id, naming), id.key(), values);
    }

    private static Map<String, String> identity(TableId id, Naming naming, HiveName table) {
        Map<String, String> values = identity(id.source(), naming.name());
        Target target = naming.target();
        values.put("hive_table", table.toString());
        values.put(
                "kind",
                target.keepsLog() ? "log" : target.existing() ? "existing" : target.shards() ? "shard" : "mirror");
        return values;
    }

    private static Map<String, String> identity(String source, TableName name) {
        return new TreeMap<>(Map.of(SOURCE, source, DATABASE, name.database(), TABLE, name.table()));
    }

    private static String subject(TableId id, Naming naming) {
        Target target = naming.target();
        return Digests.hex(
                naming.name().digest(id.source()) + target.table().digest(target.mode() + " " + target.shards()),
                SUBJECT_DIGITS);
    }

    /**
     * What must be added for the view to show just these stoppages.
     *
     * @param holding the facts that hold now
     */
    static List<StatusEntry> stops(List<Stoppage> stoppages, List<StatusEntry> holding) {
        Map<String, Map<String, String>> wanted = new HashMap<>();
        List<StatusEntry> added = new ArrayList<>();
        for (Stoppage stoppage : stoppages) {
            List<StatusEntry> states = holding.stream()
                    .filter(fact -> fact.kind() == StatusEntry.Kind.STATE && concerns(stoppage, fact))
                    .toList();
            if (stoppage.wasAskedFor()) {
                states.forEach(fact -> added.add(new StatusEntry(
                        fact.rank().replace(GOES_ON, ENDED),
                        fact.kind(),
                        fact.subject(),
                        fact.life(),
                        Map.of(STATE, GONE))));
                continue;
            }
            Map<String, Map<String, String>> struck = new HashMap<>();
            states.forEach(fact -> struck.put(fact.subject(), new TreeMap<>(fact.values())));
            TableName table = stoppage.table();
            if (struck.isEmpty() && table != null) {
                struck.put(table.digest(stoppage.source()), identity(stoppage.source(), table));
            } else if (struck.isEmpty()
                    && stoppages.stream()
                            .filter(other -> other.source().equals(stoppage.source()))
                            .allMatch(stoppage::equals)) {
                // Capture has stopped before it could list any table, so the source itself gets the row.
                struck.put(
                        Digests.hex(stoppage.source(), SUBJECT_DIGITS),
                        new TreeMap<>(Map.of(SOURCE, stoppage.source())));
            }
            struck.values().forEach(values -> values.putAll(Map.of(STATE, FAILED, REASON, stoppage.reason())));
            wanted.putAll(struck);
        }
        for (StatusEntry told : holding) {
            if (told.kind() == StatusEntry.Kind.STOP) {
                wanted.putIfAbsent(told.subject(), Map.of());
                wanted.remove(told.subject(), told.values());
            }
        }
        wanted.forEach(
                (subject, values) -> added.add(new StatusEntry(now(), StatusEntry.Kind.STOP, subject, "", values)));
        return added;
    }

    private static boolean concerns(Stoppage stoppage, StatusEntry state) {
        TableName table = stoppage.table();
        return state.value(SOURCE).equals(stoppage.source())
                && (table == null || table.equals(new TableName(state.value(DATABASE), state.value(TABLE))));
    }

    /** Where something of a life is now. A table of its own is listed once, however it moves. */
    public static StatusEntry made(TableId life, Thing thing, HiveName name) {
        return made(life.key(), life.target().ownsTable() ? "" : name.toString(), thing, name);
    }

    /** A table of rows that were set aside, which outlasts the life that had them. */
    public static StatusEntry kept(HiveName name) {
        return made("", name.toString(), Thing.TABLE, name);
    }

    private static StatusEntry made(String life, String place, Thing thing, HiveName name) {
        return new StatusEntry(
                now(),
                StatusEntry.Kind.MADE,
                Digests.hex(life + place, SUBJECT_DIGITS),
                life,
                Map.of(
                        "kind",
                        thing.name().toLowerCase(Locale.ROOT),
                        "name",
                        name.toString(),
                        "removal",
                        removal(thing, name)));
    }

    public static String removal(Thing thing, HiveName name) {
        return thing == Thing.MARKS
                ? "ALTER TABLE " + name.quoted() + " UNSET TBLPROPERTIES IF EXISTS ('" + TableProperties.FLOW + "')"
                : "DROP " + thing + " IF EXISTS " + name.quoted();
    }

    private static String now() {
        return sortable(System.currentTimeMillis());
    }

    private static String sortable(long number) {
        return HexFormat.of().toHexDigits(number);
    }
}
