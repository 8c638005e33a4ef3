package io.hivesync.hadoop.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.ZoneId;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** HiveSync's properties of a Hive table. They are URL-encoded, since many metastores keep properties in Latin-1. */
public record TableProperties(HiveName table, Map<String, String> properties) {
    public static final String FLOW = Names.FLOW_PROPERTY;
    static final String ZONE = "hivesync.time.zone";
    public static final String FORMAT = "hivesync.format";
    public static final String CURRENT_FORMAT = "1";

    /** Adds the format, the flow and the zone to a table's own properties, and encodes them all. */
    public static Map<String, String> of(String flow, ZoneId zone, Map<String, String> own) {
        Map<String, String> all = new TreeMap<>(own);
        all.putAll(Map.of(FORMAT, CURRENT_FORMAT, FLOW, flow, ZONE, zone.getId()));
        all.values().removeIf(String::isEmpty);
        all.replaceAll((key, value) ->
                URLEncoder.encode(value, UTF_8).replace("%3A", ":").replace("%2F", "/"));
        return all;
    }

    /** Returns the decoded value, or the empty string if the table has no such property. */
    public String get(String key) {
        return URLDecoder.decode(properties.getOrDefault(key, ""), UTF_8);
    }

    public ZoneId zone() {
        return ZoneId.of(get(ZONE));
    }

    /**
     * Returns false for a table that belongs to no flow, and refuses one that belongs to another flow or to a newer HiveSync.
     *
     * @param refusal builds the exception from words that follow the table's name
     */
    public boolean areOf(String flow, Function<String, StoreException> refusal) throws StoreException {
        if (get(FLOW).isEmpty()) {
            return false;
        }
        if (!get(FLOW).equals(flow)) {
            throw refusal.apply(foreign(get(FLOW), flow));
        }
        requireKnownFormat();
        return true;
    }

    public static String foreign(String owner, String flow) {
        return "belongs to the flow " + owner + ", and this flow's Flow Name is " + flow;
    }

    void requireKnownFormat() throws StoreException {
        if (!get(FORMAT).equals(CURRENT_FORMAT)) {
            throw StoreException.permanent("A newer HiveSync wrote " + table + ". Install that version again.");
        }
    }
}
