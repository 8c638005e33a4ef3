package io.hivesync.iceberg;

import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.testing.LakeContract;
import io.hivesync.iceberg.testing.RestLake;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Holds Iceberg tables in a REST catalog to the contract of a destination. */
class IcebergContractTest extends LakeContract {
    private static RestLake catalog;
    private static Lake lake;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        catalog = new RestLake(folder);
        lake = catalog.connect();
    }

    @AfterAll
    static void stop() throws Exception {
        lake.close();
        catalog.close();
    }

    @Override
    protected Lake lake() {
        return lake;
    }
}
