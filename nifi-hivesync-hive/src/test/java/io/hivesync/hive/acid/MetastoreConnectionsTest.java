package io.hivesync.hive.acid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetastoreConnectionsTest {
    private FakeMetastore server;
    private Metastore metastore;

    @BeforeEach
    void start() throws IOException {
        server = new FakeMetastore();
        metastore = server.client();
    }

    @AfterEach
    void stop() throws IOException {
        metastore.close();
        server.close();
    }

    private List<String> ask() throws IOException {
        return metastore.ask(ThriftHiveMetastore.Iface::get_all_databases);
    }

    private AcidTransaction begin() throws IOException {
        return AcidTransaction.begin(
                metastore, Map.of(new HiveName("shop", "orders"), TableAccess.CHANGE), () -> false);
    }

    private void assertEverySocketEnds() throws InterruptedException {
        assertThat(server.ended.tryAcquire(server.sockets.size(), 20, TimeUnit.SECONDS))
                .as("every socket is closed")
                .isTrue();
    }

    @Test
    void aClosedMetastoreDoesNotConnectAgain() throws IOException {
        ask();
        metastore.close();
        assertThatThrownBy(this::ask).isInstanceOf(MetastoreException.class).hasMessageContaining("disabled");
        assertThat(server.sockets).hasSize(1);
    }

    @Test
    void aConnectionThatIsInUseDuringTheCloseIsClosedAfterwards() throws Exception {
        server.during("get_all_databases", metastore::close);
        ask();
        assertEverySocketEnds();
    }

    @Test
    void aTransactionThatOutlivesTheCloseStillReleasesItsLocks() throws Exception {
        AcidTransaction transaction = begin();
        metastore.close();
        transaction.close();
        assertThat(server.calls).contains("abort_txn");
        assertEverySocketEnds();
    }

    @ParameterizedTest
    @ValueSource(strings = {"open_txns", "lock"})
    void aRequestThatIsNotSafeToRepeatIsSentOnceWhenItsAnswerIsLost(String call) throws IOException {
        ask();
        server.during(call, server::hangUp);
        assertThatThrownBy(() -> begin().close()).isInstanceOf(MetastoreException.class);
        assertThat(server.calls).containsOnlyOnce(call);
    }

    @Test
    void aTransactionBeginsAlthoughTheIdleConnectionWasDropped() throws IOException {
        ask();
        server.hangUp();
        begin().close();
        assertThat(server.calls).containsOnlyOnce("open_txns", "lock", "abort_txn");
    }

    @Test
    void aLockIsGivenUpAfterThirtySecondsAndItsHolderIsNamed() {
        server.lockState = LockState.WAITING;
        server.during("check_lock", () -> server.clock.advance(Duration.ofSeconds(30)));
        assertThatThrownBy(() -> begin().close())
                .hasMessageContaining("Transaction 7 of ann on etl1 (hive_query_1) holds a lock on shop.orders");
        assertThat(server.calls).containsOnlyOnce("check_lock").endsWith("abort_txn");
    }
}
