package io.hivesync.it.lake;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.store.Destination;
import io.hivesync.testing.DestinationContract;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds Hudi tables of both types to the contract of a destination. */
@ExtendWith(LocalStack.class)
class HudiDestinationIT {
    abstract static class OfType extends DestinationContract {
        private final HudiWriters writers;
        private final boolean mergeOnRead;
        private String database = "";

        OfType(HiveServer hive, boolean mergeOnRead) throws IOException {
            this.writers = new HudiWriters(hive.metastoreUri());
            this.mergeOnRead = mergeOnRead;
        }

        @AfterEach
        void close() throws IOException {
            writers.close();
        }

        @Override
        protected Destination newWriter() {
            return writers.of(database, mergeOnRead, Duration.ZERO, Clock.SYSTEM);
        }

        @Override
        protected String newDatabase() {
            database = Sources.freshName("hudi");
            return database;
        }

        @Override
        protected int seeds() {
            return Integer.getInteger("hivesync.hudiSeeds", 2);
        }

        @Override
        protected boolean commitsTogether() {
            return false;
        }
    }

    @Nested
    class CopyOnWrite extends OfType {
        CopyOnWrite(HiveServer hive) throws IOException {
            super(hive, false);
        }
    }

    @Nested
    @LongTest
    class MergeOnRead extends OfType {
        MergeOnRead(HiveServer hive) throws IOException {
            super(hive, true);
        }
    }
}
