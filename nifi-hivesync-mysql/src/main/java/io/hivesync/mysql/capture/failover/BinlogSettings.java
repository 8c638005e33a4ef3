package io.hivesync.mysql.capture.failover;

import io.hivesync.util.Check;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Checks a server's binlog settings, and gives each remedy in the terms of the service that runs the server.
 *
 * @param variables gives the empty string for a variable that the server lacks
 */
record BinlogSettings(String server, UnaryOperator<String> variables) {
    private static final String FORMAT = "Binlog";
    private static final String RETENTION = "Binlog retention";
    private static final Duration SHORTEST_RETENTION = Duration.ofDays(3);
    private static final String AMAZON_RETENTION = "CALL mysql.rds_set_configuration('binlog retention hours', 168)";

    /** Amazon RDS and Aurora refuse SET GLOBAL, and have no configuration file. */
    boolean isAmazon() {
        return isAurora() || variables.apply("basedir").startsWith("/rdsdbbin");
    }

    private boolean isAurora() {
        return !variables.apply("aurora_version").isEmpty();
    }

    /** Azure refuses SET GLOBAL too. */
    private boolean isAzure() {
        return !variables.apply("aad_auth_only").isEmpty()
                || variables.apply("version").endsWith("-azure")
                || server.contains(".database.azure.com:");
    }

    boolean isOn() {
        return variables.apply("log_bin").equals("ON");
    }

    Check format() {
        if (!isOn()) {
            return Check.failed(FORMAT, "The binlog of " + server + " is off. " + turnOn());
        }
        if (differs("binlog_format", "ROW")) {
            return Check.failed(FORMAT, stateOf("binlog_format") + ". " + set("binlog_format", "ROW"));
        }
        if (variables.apply("read_only").equals("ON") && !logsWhatItReplicates(variables)) {
            String remedy = isAmazon() ? "Connect to the writer." : "Start it with log_slave_updates=ON.";
            return Check.failed(FORMAT, server + " is read-only and does not log what it replicates. " + remedy);
        }
        if (variables.apply("wsrep_on").equals("ON") && !logsWhatItReplicates(variables)) {
            return Check.failed(
                    FORMAT,
                    server + " is a Galera node and does not log what it replicates from the others. Start it with"
                            + " log_slave_updates=ON.");
        }
        if (differs("binlog_row_image", "FULL")) {
            return Check.warning(
                    FORMAT,
                    stateOf("binlog_row_image") + ", so changed rows are read again from the source, which costs"
                            + " queries. " + set("binlog_row_image", "FULL"));
        }
        return Check.passed(FORMAT, "The binlog is on and holds whole rows.");
    }

    static boolean logsWhatItReplicates(UnaryOperator<String> variables) {
        return !variables.apply("log_slave_updates").equals("OFF")
                && !variables.apply("log_replica_updates").equals("OFF");
    }

    private boolean differs(String variable, String wanted) {
        String value = variables.apply(variable);
        return !value.isEmpty() && !value.equalsIgnoreCase(wanted);
    }

    private String stateOf(String variable) {
        return variable + " is " + variables.apply(variable) + " on " + server;
    }

    private String turnOn() {
        if (isAurora()) {
            return "Set binlog_format to ROW in its DB cluster parameter group, reboot the writer, and connect to that.";
        }
        if (isAmazon()) {
            return "Turn on automated backups, with a retention period of a day or more, and set binlog_format to ROW"
                    + " in its DB parameter group.";
        }
        return "Add log_bin and binlog_format=ROW, with a server_id, to the [mysqld] section of its configuration, and"
                + " restart it.";
    }

    private String set(String variable, String value) {
        if (isAurora()) {
            return "Set " + variable + " to " + value + " in its DB cluster parameter group, and reboot the writer.";
        }
        if (isAmazon()) {
            return "Set " + variable + " to " + value + " in its DB parameter group, and have applications reconnect.";
        }
        if (isAzure()) {
            return "Set the server parameter " + variable + " to " + value + ", and have applications reconnect.";
        }
        return "Run SET GLOBAL " + variable + " = '" + value
                + "'. Put the same in the server's configuration, and have applications reconnect.";
    }

    /** Checks the retention that the server's variables set. Amazon's servers ignore those. */
    Check retention() {
        String seconds = variables.apply("binlog_expire_logs_seconds");
        String days = variables.apply("expire_logs_days");
        Duration kept = seconds.isEmpty() || seconds.equals("0")
                ? Duration.ofDays(days.isEmpty() ? 0 : (long) Double.parseDouble(days))
                : Duration.ofSeconds(Long.parseLong(seconds));
        if (isAzure()) {
            // On Azure, 0 means that a file expires as soon as nothing reads it.
            return retention(
                    kept, "az mysql flexible-server parameter set --name binlog_expire_logs_seconds --value 604800");
        }
        if (kept.isZero() || variables.apply("binlog_expire_logs_auto_purge").equals("OFF")) {
            return Check.passed(RETENTION, "Binlogs do not expire.");
        }
        String setting = seconds.isEmpty() ? "expire_logs_days = 7" : "binlog_expire_logs_seconds = 604800";
        return retention(kept, "SET GLOBAL " + setting + ", and put the same in the server's configuration");
    }

    /** Checks Amazon's own retention setting, which is empty if it is unset or the account may not read it. */
    Check amazonRetention(Optional<Duration> kept) {
        return kept.map(time -> retention(time, AMAZON_RETENTION))
                .orElseGet(() -> Check.warning(
                        RETENTION,
                        "The account sees no binlog retention on " + server + ". Without one, Amazon deletes binlogs as"
                                + " soon as it can, and a stop means copying every table again. Unless it is set, run "
                                + AMAZON_RETENTION + "."));
    }

    private Check retention(Duration kept, String remedy) {
        if (kept.compareTo(SHORTEST_RETENTION) >= 0) {
            return Check.passed(RETENTION, "Binlogs are kept for " + kept.toDays() + " days.");
        }
        return Check.warning(
                RETENTION,
                "Binlogs on " + server + " are kept for only " + kept.toHours()
                        + " hours, and a longer stop means copying every table again. Run " + remedy + ".");
    }
}
