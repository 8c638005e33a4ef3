package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.HiveDestination;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Batch;
import io.hivesync.model.Row;
import io.hivesync.model.TableId;
import io.hivesync.order.BatchChain;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.status.Zones;
import io.hivesync.store.Destination;
import io.hivesync.store.MergePlan;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.Progress;
import io.hivesync.testing.Appliers;
import io.hivesync.testing.DestinationContract;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Holds both of Hive's write paths to the contract of a destination. */
@ExtendWith(LocalStack.class)
class HiveDestinationIT {
    @Nested
    class Direct extends OnHive {
        Direct(HiveServer hive) {
            super(hive, WritePath.DIRECT);
        }

        @Test
        void aTableThatWasSlowToReadOnceSharesCommitsAgain() throws Exception {
            String source = newDatabase();
            List<BatchChain> chains = List.of(chain(source, "a"), chain(source, "b"));
            List<TableId> both = chains.stream().map(BatchChain::id).toList();
            AtomicLong step = new AtomicLong();
            AtomicLong nanos = new AtomicLong();
            Clock clock = new Clock() {
                @Override
                public Instant now() {
                    return Instant.now();
                }

                @Override
                public long nanos() {
                    return nanos.addAndGet(step.get());
                }
            };
            Destination writer = new HiveDestination(
                    new HiveSession(Sinks.connections(hive), Mirror.PATIENCE),
                    new SinkSettings(
                            "flow",
                            "ledger_" + source,
                            new Zones(ZoneOffset.UTC, false),
                            Sinks.warehouse(hive, WritePath.DIRECT),
                            null),
                    Assertions::fail,
                    clock);
            List<Batch> batches =
                    chains.stream().map(chain -> write(chain, Row.of(1, "a"))).toList();
            assertThat(Appliers.of(writer, Appliers.FORBIDDEN).apply(batches, Instant.EPOCH))
                    .isEmpty();
            MirrorStore store = writer.mirrors();
            for (TableId table : both) {
                assertThat(store.catalog().exists(Progress.none(table))).isTrue();
            }
            MirrorStore.HeldChanges held = store.hold(batches.stream()
                    .map(batch -> MergePlan.of(Progress.none(batch.table()), List.of(batch)))
                    .toList());

            step.set(Duration.ofSeconds(2).toNanos());
            assertThat(held.commitTogether(both)).containsExactly(both.get(0));
            step.set(0);
            assertThat(held.commitTogether(both)).isEmpty();
            held.commit(both.get(0));

            assertThat(held.commitTogether(both)).containsExactlyInAnyOrderElementsOf(both);
        }
    }

    @Nested
    class Sql extends OnHive {
        Sql(HiveServer hive) {
            super(hive, WritePath.SQL);
        }
    }

    abstract static class OnHive extends DestinationContract {
        final HiveServer hive;
        private final WritePath path;
        private String database;

        OnHive(HiveServer hive, WritePath path) {
            this.hive = hive;
            this.path = path;
        }

        @Override
        protected Destination newWriter() throws Exception {
            return Sinks.destination(
                    Sinks.connections(hive), "ledger_" + database, Sinks.warehouse(hive, path), Assertions::fail);
        }

        @Override
        protected String newDatabase() {
            database = "contract_" + UUID.randomUUID().toString().substring(0, 8);
            return database;
        }

        @Override
        protected int seeds() {
            return Integer.getInteger("hivesync.hiveSeeds", 1);
        }

        @Override
        protected boolean commitsTogether() {
            return path == WritePath.DIRECT;
        }
    }
}
