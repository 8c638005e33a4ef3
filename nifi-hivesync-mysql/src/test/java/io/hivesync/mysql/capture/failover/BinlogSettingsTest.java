package io.hivesync.mysql.capture.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.util.Check;
import io.hivesync.util.Check.Result;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BinlogSettingsTest {
    private static final String RDS = "basedir=/rdsdbbin/mysql-8.0.36.R1/";
    private static final String AURORA = "aurora_version=3.05.2";

    private static BinlogSettings with(String... settings) {
        Map<String, String> variables =
                new HashMap<>(Map.of("log_bin", "ON", "binlog_format", "ROW", "binlog_row_image", "FULL"));
        for (String setting : settings) {
            variables.put(setting.split("=")[0], setting.split("=")[1]);
        }
        return new BinlogSettings("db:3306", name -> variables.getOrDefault(name, ""));
    }

    private static void assertSays(Check check, Result result, String... words) {
        assertThat(check.result()).isEqualTo(result);
        assertThat(check.explanation()).contains(words);
    }

    @Test
    void compressionAndPartialJsonAreFine() {
        BinlogSettings settings = with("binlog_transaction_compression=ON", "binlog_row_value_options=PARTIAL_JSON");

        assertThat(settings.format().result()).isEqualTo(Result.PASSED);
    }

    @Test
    void anOwnServerIsCuredBySetGlobal() {
        assertThat(with("basedir=/usr/").isAmazon()).isFalse();
        assertSays(with("binlog_format=MIXED").format(), Result.FAILED, "SET GLOBAL binlog_format = 'ROW'");
        assertSays(
                with("binlog_row_image=NOBLOB").format(),
                Result.WARNING,
                "queries",
                "SET GLOBAL binlog_row_image = 'FULL'");
        assertSays(with("log_bin=OFF").format(), Result.FAILED, "[mysqld]");
        assertSays(with("read_only=ON", "log_replica_updates=OFF").format(), Result.FAILED, "log_slave_updates=ON");
    }

    @Test
    void retentionIsCuredByTheVariableThatTheServerHas() {
        assertSays(with("expire_logs_days=1").retention(), Result.WARNING, "24 hours", "expire_logs_days = 7");
        assertSays(with("binlog_expire_logs_seconds=3600").retention(), Result.WARNING, "seconds = 604800");
        assertSays(with("expire_logs_days=0").retention(), Result.PASSED, "do not expire");
    }

    @Test
    void onAzureAnExpiryOfZeroMeansAtOnce() {
        for (String sign : new String[] {"aad_auth_only=OFF", "version=8.0.40-azure"}) {
            assertSays(
                    with(sign, "binlog_expire_logs_seconds=0").retention(), Result.WARNING, "0 hours", "parameter set");
            assertSays(with(sign, "binlog_expire_logs_seconds=604800").retention(), Result.PASSED, "7 days");
            assertSays(with(sign, "binlog_row_image=MINIMAL").format(), Result.WARNING, "server parameter");
        }
    }

    @Test
    void aGaleraNodeMustLogTheWritesOfTheOthers() {
        assertSays(with("wsrep_on=ON", "log_slave_updates=OFF").format(), Result.FAILED, "log_slave_updates=ON");
        assertSays(with("wsrep_on=ON", "log_slave_updates=ON").format(), Result.PASSED, "whole rows");
    }

    @Test
    void amazonHasCuresOfItsOwn() {
        assertSays(with(RDS, "log_bin=OFF").format(), Result.FAILED, "automated backups");
        assertSays(with(RDS, AURORA, "log_bin=OFF").format(), Result.FAILED, "DB cluster parameter group");
        Map.of(RDS, "DB parameter group", AURORA, "DB cluster parameter group").forEach((service, group) -> {
            assertThat(with(service).isAmazon()).isTrue();
            for (String wrong : new String[] {"binlog_format=MIXED", "binlog_row_image=MINIMAL"}) {
                assertThat(with(service, wrong).format().explanation())
                        .contains(wrong.split("=")[0], group)
                        .doesNotContain("SET GLOBAL");
            }
        });
    }

    @Test
    void amazonsRetentionIsSetByAProcedure() {
        String cure = "CALL mysql.rds_set_configuration('binlog retention hours', 168)";

        assertSays(with(RDS).amazonRetention(Optional.empty()), Result.WARNING, cure);
        assertSays(with(RDS).amazonRetention(Optional.of(Duration.ofHours(24))), Result.WARNING, "24 hours", cure);
        assertSays(with(RDS).amazonRetention(Optional.of(Duration.ofHours(168))), Result.PASSED, "7 days");
    }
}
