package io.hivesync.hive.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.store.StoreException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveFaultTest {
    private static StoreException of(String error) {
        return HiveFault.toStoreException(
                new SQLException("Error while compiling statement: FAILED: " + error, "42000"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "transport_orders", "locks", "connections", "metastore", "thrift", "timeout"})
    void theNameOfATableDoesNotDecide(String table) {
        assertThat(of("HiveAccessControlException Permission denied: Principal [name=nifi, type=USER] does not have"
                        + " following privileges for operation QUERY [[INSERT] on Object [type=TABLE_OR_VIEW, name=shop."
                        + table + "]]"))
                .matches(StoreException::isPermanent);
        assertThat(of("SemanticException [Error 10297]: Attempt to do update or delete on table shop." + table
                        + " that is not transactional"))
                .matches(StoreException::isPermanent);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SemanticException [Error 10001]: Line 1:14 Table not found 'orders'",
                "SemanticException Unable to fetch table orders. null",
                "SemanticException MetaException(message:Could not connect to meta store using any of the URIs provided)",
                "Execution Error, return code 40000 from org.apache.hadoop.hive.ql.ddl.DDLTask. MetaException(message:Add"
                        + " request failed)"
            })
    void aFaultThatMayBeAnOutageIsTriedAgainForAWhile(String error) {
        assertThat(of(error)).matches(fault -> fault.kind() == StoreException.Kind.UNCLEAR);
    }

    @Test
    void aLockIsWaitedForWithoutEnd() {
        assertThat(of("Error in acquiring locks: Lock acquisition for LockRequest timed out after 5000ms."))
                .matches(fault -> fault.kind() == StoreException.Kind.RETRYABLE);
    }
}
