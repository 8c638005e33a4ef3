package io.hivesync.it.lake;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.testing.LakeContract;
import io.hivesync.iceberg.testing.RestLake;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.s3.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Holds Iceberg tables to the contract of a destination, in a Hive metastore and on S3. */
@ExtendWith(LocalStack.class)
@LongTest
class IcebergDestinationIT {
    abstract static class OnLake extends LakeContract {
        private final Lake lake;

        OnLake(Lake lake) {
            this.lake = lake;
        }

        @AfterEach
        void close() throws IOException {
            lake.close();
        }

        @Override
        protected Lake lake() {
            return lake;
        }
    }

    @Nested
    class InMetastore extends OnLake {
        InMetastore(HiveServer hive) throws IOException {
            super(Lake.inMetastore(HadoopSite.open("", "", Identity.LOCAL), hive.metastoreUri(), "", Map.of()));
        }
    }

    @Nested
    class OnS3 extends OnLake {
        private static S3Server s3;
        private static RestLake catalog;

        OnS3() {
            super(catalog.connect());
        }

        @BeforeAll
        static void start(@TempDir Path folder) throws Exception {
            s3 = new S3Server(new Home(folder.resolve("servers")), Lifetime.THIS_JVM);
            s3.start();
            catalog = new RestLake(
                    folder,
                    Map.of(
                            "warehouse",
                            "s3://" + S3Server.BUCKET + "/warehouse",
                            "io-impl",
                            "org.apache.iceberg.aws.s3.S3FileIO",
                            "http-client.type",
                            "urlconnection",
                            "client.region",
                            "us-east-1",
                            "s3.endpoint",
                            s3.address(),
                            "s3.path-style-access",
                            "true",
                            "s3.access-key-id",
                            S3Server.ACCESS_KEY,
                            "s3.secret-access-key",
                            S3Server.SECRET_KEY));
        }

        @AfterAll
        static void stop() throws Exception {
            catalog.close();
            s3.stop();
            assertThat(s3.bucket()).isDirectoryRecursivelyContaining("glob:**.parquet");
        }
    }
}
