package io.hivesync.iceberg;

import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.testing.LakeContract;
import io.hivesync.iceberg.testing.PlayedSource;
import io.hivesync.iceberg.testing.RestLake;
import io.hivesync.lake.LakeTables;
import io.hivesync.store.StoreException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A flow into a catalog of its own. */
abstract class LakeTrial extends PlayedSource {
    static final Duration RETENTION = LakeContract.RETENTION;
    Path folder;
    RestLake catalog;
    Lake lake;

    LakeTables newWriter(int format) {
        return LakeContract.newWriter(lake, "flow", "hivesync", format, clock);
    }

    /** Returns properties for the catalog beside its folder. */
    Map<String, String> catalogProperties() {
        return Map.of();
    }

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        this.folder = folder;
        Map<String, String> properties = new HashMap<>(catalogProperties());
        properties.put("warehouse", folder.toUri().toString());
        catalog = new RestLake(folder, properties);
        lake = catalog.connect();
        useFormat(2);
    }

    void useFormat(int format) throws StoreException {
        use(newWriter(format));
    }

    @AfterEach
    void stop() throws Exception {
        lake.close();
        catalog.close();
    }

    List<String> rows(String table, String... columns) {
        return RestLake.rowsOf(IcebergGenerics.read(catalog.table("db", table)), columns);
    }
}
