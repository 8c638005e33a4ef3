package io.hivesync.hive.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.store.StoreException;
import java.sql.SQLException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Classifies errors as Hive 4.0.1 gives them. Long ones are cut short. */
class HiveMessagesTest {
    private static final String DDL = "org.apache.hadoop.hive.ql.ddl.DDLTask. ";

    private static StoreException failure(String state, String error) {
        return HiveFault.toStoreException(new SQLException("Error while compiling statement: FAILED: " + error, state));
    }

    private static HiveFault ofDdl(String state, int code, String error) {
        return HiveFault.of(failure(state, "Execution Error, return code " + code + " from " + DDL + error));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {
                "REFUSED | PERMANENT | 42000 | ParseException line 1:0 cannot recognize input near 'SELEC' '1' '<EOF>'",
                "REFUSED | PERMANENT | 42000 | SemanticException [Error 10004]: Line 1:7 Invalid table alias or column reference 'x': (possible column names are: id, v)",
                "REFUSED | UNCLEAR | 42000 | Execution Error, return code 10036 from " + DDL
                        + "Duplicate column name: v",
                "REFUSED | UNCLEAR | 08S01 | Execution Error, return code 40000 from " + DDL
                        + "AlreadyExistsException(message:Table hive.shop.locks already exists)",
                "MISSING | UNCLEAR | 42000 | SemanticException [Error 10072]: Database does not exist: nodb",
                "MISSING | UNCLEAR | 42S02 | SemanticException [Error 10001]: Line 1:14 Table not found 'transport_orders'",
                "UNCLEAR | UNCLEAR | 08S01 | Execution Error, return code 40013 from " + DDL
                        + "Unable to alter table. new table shop.locks already exists",
                "LOCKED | RETRYABLE | 42000 | Error in acquiring locks: Lock acquisition for LockRequest(component:[LockComponent(type:SHARED_READ, level:TABLE"
            })
    void aStatementsErrorHasItsKind(HiveFault.Kind kind, StoreException.Kind forTheSink, String state, String error) {
        StoreException failure = failure(state, error);
        assertThat(HiveFault.of(failure).kind()).isEqualTo(kind);
        assertThat(failure.kind()).isEqualTo(forTheSink);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java.lang.RuntimeException: Cardinality Violation in Merge statement: [1, 536870912, 0]",
                "org.apache.hadoop.hive.ql.exec.errors.DataConstraintViolationError: Either CHECK or NOT NULL constraint violated!",
                "org.apache.hadoop.hive.ql.metadata.HiveFatalException: [Error 20004]: Fatal error occurred when node tried to create too many dynamic partitions."
            })
    void aJobThatRefusesRowsIsNoLostConnectionDespiteItsState(String cause) {
        HiveFault fault = HiveFault.of(failure(
                "08S01",
                "Execution Error, return code 2 from org.apache.hadoop.hive.ql.exec.tez.TezTask. Vertex failed, vertexName=Reducer 4\nCaused by: "
                        + cause));
        assertThat(fault.kind()).isEqualTo(HiveFault.Kind.ROWS);
        assertThat(fault.message()).doesNotContain("536870912");
    }

    @Test
    void anAnswerWithNoDetailIsUnclearAndNoAnswerIsALoss() {
        assertThat(HiveFault.of(HiveFault.toStoreException(new SQLException("Error running query")))
                        .kind())
                .isEqualTo(HiveFault.Kind.UNCLEAR);
        StoreException lost = HiveFault.toStoreException(new SQLException(
                "Failed to execute statement", "08S01", new TTransportException("Socket is closed by peer.")));
        assertThat(lost.kind()).isEqualTo(StoreException.Kind.RETRYABLE);
        assertThat(HiveFault.of(lost)).matches(HiveFault::mayHaveCommitted);
    }

    @Test
    void aFolderInTheWayIsToldFromATableInTheWay() {
        assertThat(
                        ofDdl(
                                "08S01",
                                40013,
                                "Unable to alter table. New location for this table hive.shop.q already exists : file:/shop.db/q"))
                .matches(HiveFault::meansFolderIsInTheWay);
        assertThat(ofDdl("08S01", 40013, "Unable to alter table. new table shop.locks already exists")
                        .meansFolderIsInTheWay())
                .isFalse();
    }

    @Test
    void aCompactionThatIsQueuedOrHasNoPartitionIsNeedless() {
        assertThat(
                        ofDdl(
                                "42000",
                                10432,
                                "Compaction request for shop.locksCompactionId: -1 is refused, details: Compaction is already scheduled with state='initiated' and id=1."))
                .matches(HiveFault::meansCompactionIsNeedless);
        assertThat(HiveFault.of(failure("42000", "SemanticException [Error 10006]: Partition not found {d=9}")))
                .matches(HiveFault::meansCompactionIsNeedless);
    }
}
