package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tombstones of a table without a key, one of whose rows keeps turning between two values. */
@ExtendWith(LocalStack.class)
class RecurringRowsIT {
    private static final int UPDATES = 20;

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void onlyThoseSinceTheLastSweepAreKept(WritePath path, MySqlServer source, HiveServer hive) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, path)) {
            mirror.run("CREATE TABLE t (flag INT); INSERT INTO t VALUES (0), (0), (5)");
            for (int interval = 0; interval < 3; interval++) {
                mirror.run("UPDATE t SET flag = 1 WHERE flag = 0 LIMIT 1; UPDATE t SET flag = 0 WHERE flag = 1;"
                        .repeat(UPDATES / 2));
                mirror.sweep();
            }

            // Two for each update, and one for each older row that they removed.
            assertThat(mirror.hive("SELECT DISTINCT kind, seq FROM " + mirror.housekeeping()
                            + ".tombstones WHERE kind <> 'SETTLED'"))
                    .hasSize(2 * UPDATES + 2);
            mirror.switchTo(path == WritePath.SQL ? WritePath.DIRECT : WritePath.SQL);
            mirror.run("DELETE FROM t WHERE flag = 0 LIMIT 1");
            mirror.assertEqual();
        }
    }
}
