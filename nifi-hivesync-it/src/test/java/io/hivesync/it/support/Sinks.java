package io.hivesync.it.support;

import io.hivesync.format.AvroCodec;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hive.HiveDestination;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.status.Zones;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Sinks on the real Hive, with no NiFi around them. */
public final class Sinks {
    private static final long USUAL_INDEX = 16 << 20;
    private static final Map<String, Warehouse> SHARED = new ConcurrentHashMap<>();

    private Sinks() {}

    public static Warehouse warehouse(String metastoreUri, long indexBytes) {
        return Warehouse.of(HadoopSite.open("", "", Identity.LOCAL), metastoreUri, indexBytes);
    }

    /** What a sink on this path writes through. Sinks share it, as they share a service. */
    public static Warehouse warehouse(HiveServer hive, WritePath path) throws IOException {
        return path == WritePath.SQL
                ? null
                : SHARED.computeIfAbsent(hive.metastoreUri(), uri -> warehouse(uri, USUAL_INDEX));
    }

    public static ConnectionSource connections(HiveServer hive) {
        return () -> {
            try {
                return hive.connect();
            } catch (IOException e) {
                throw new SQLException(e);
            }
        };
    }

    public static Destination destination(
            ConnectionSource connections, String housekeeping, Warehouse warehouse, Consumer<String> warnings)
            throws StoreException {
        return destination(
                connections,
                new SinkSettings(
                        "flow", housekeeping, new Zones(ZoneOffset.UTC, false), warehouse, null, new AvroCodec()),
                warnings);
    }

    public static Destination destination(
            ConnectionSource connections, SinkSettings settings, Consumer<String> warnings) throws StoreException {
        return new HiveDestination(new HiveSession(connections, Mirror.PATIENCE), settings, warnings, Clock.SYSTEM);
    }
}
