package io.hivesync.it.hiveql;

import static io.hivesync.it.support.Leaks.MARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.Leaks;
import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.hive.HiveServer;
import java.sql.JDBCType;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.class)
class HiveQlLeaksIT {
    @Test
    void noFailureShowsAValueOfAStatementOrOfATable(HiveServer hive) throws Exception {
        try (Put put = new Put(hive)) {
            put.hive("CREATE TABLE t (v STRING) PARTITIONED BY (p STRING); ALTER TABLE t ADD PARTITION (p = '" + MARK
                    + "')");
            put.enqueue("INSERT INTO t VALUES ('it's " + MARK + "', 'b'')");
            put.enqueue("SELECT substr(?)", MARK);
            put.enqueue("SELECT ?", Put.as(JDBCType.DOUBLE, MARK));
            put.enqueue("SELECT ?", Put.as(JDBCType.TIMESTAMP, MARK));
            put.enqueue("ALTER TABLE t ADD PARTITION (p = ?)", MARK);
            put.runner.enqueue("SELECT ?", Map.of("hiveql.args.1.column", "{\"value\": " + MARK + "}"));
            put.enqueue("SELECT decode(binary('a'), ?)", MARK);
            put.enqueue("ALTER TABLE t PARTITION (p = '" + MARK + "2') RENAME TO PARTITION (p = 'x')");

            put.run();

            assertThat(put.in("failure")).hasSize(7);
            assertThat(put.errors("retry")).singleElement().asString().contains("Rename partition");
            Leaks.assertNoneIn(Leaks.shownBy(put.runner));
        }
    }
}
