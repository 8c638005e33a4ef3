package io.hivesync.sandbox.bench;

import io.hivesync.mysql.FilePosition;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flink CDC, keeping an Iceberg table of its own equal to one source table. */
final class FlinkCdc {
    private static final String RESULT = "millis ";
    // The last rows wait for a checkpoint, so a long interval would count against Flink.
    private static final Duration CHECKPOINTS_OF_BACKLOG = Duration.ofSeconds(2);

    /** @param from where it follows the binlog, or null for a copy */
    private record Job(String target, @Nullable FilePosition from, long addedRows) {}

    private final Rig rig;
    private final Items source;
    private final String target;

    /** Takes the database for its tables. */
    FlinkCdc(Rig rig, Items source, String database) {
        this.rig = rig;
        this.source = source;
        this.target = database + ".flink_" + source.name();
    }

    String target() {
        return target;
    }

    /** Times a first copy of a table from which nothing was deleted. */
    Measurement copy() throws IOException, SQLException {
        return time("first copy", source.keysUsed(), new Job(target, null, source.keysUsed()));
    }

    void copyUntimed() throws IOException {
        run(CHECKPOINTS_OF_BACKLOG, List.of(new Job(target, null, source.keysUsed())));
    }

    /** Times a backlog of mixed changes to the table that it has copied. */
    Measurement catchUp(String what, FilePosition from, int changes) throws IOException, SQLException {
        return time(what, changes, new Job(target, from, Items.writtenBy(changes)));
    }

    /** Returns once it has committed so many mixed changes, which may be still to come. */
    void follow(FilePosition from, int changes, Duration betweenCommits) throws IOException {
        run(betweenCommits, List.of(new Job(target, from, Items.writtenBy(changes))));
    }

    private Measurement time(String work, int rows, Job job) throws IOException, SQLException {
        String what = "Flink CDC into Iceberg, " + work;
        Terminal.say("  " + what);
        rig.awaitQuiet();
        Duration time =
                run(CHECKPOINTS_OF_BACKLOG, List.of(new Job(target + "_warm", job.from(), 2L * rig.warmUpRows()), job));
        EqualityCheck.requireEqual(rig.stack(), TableFormat.ICEBERG, source, target);
        return new Measurement(what, rows, time);
    }

    /** Returns the time of the last job. */
    private Duration run(Duration betweenCheckpoints, List<Job> jobs) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(betweenCheckpoints.toMillis() + " ms"));
        for (Job job : jobs) {
            // In a copy, upserts would only add a needless delete for each row.
            arguments.addAll(List.of(
                    sourceOf(job.from()),
                    job.target(),
                    "CREATE TABLE IF NOT EXISTS lake." + job.target()
                            + " (id INT, name STRING, n INT, price DECIMAL(10, 2),"
                            + " `at` TIMESTAMP(6), body STRING, PRIMARY KEY (id) NOT ENFORCED)",
                    String.valueOf(job.from() != null),
                    String.valueOf(job.addedRows())));
        }
        List<Duration> times = new ArrayList<>();
        Engine.FLINK.run(rig.stack().hive(), FlinkCdc.class, "FlinkPeer", arguments, line -> {
            if (line.startsWith(RESULT)) {
                times.add(Duration.ofMillis(Long.parseLong(line.substring(RESULT.length()))));
            }
        });
        return times.get(jobs.size() - 1);
    }

    private String sourceOf(@Nullable FilePosition from) throws IOException {
        String start = from == null
                ? "'scan.startup.mode' = 'initial'"
                : "'scan.startup.mode' = 'specific-offset', 'scan.startup.specific-offset.file' = '" + from.file()
                        + "', 'scan.startup.specific-offset.pos' = '" + from.offset() + "'";
        return Resources.read(FlinkCdc.class, "flink-source.sql")
                .replace("@port@", String.valueOf(rig.stack().mysql().port()))
                .replace("@user@", MySqlServer.FLOW_USER)
                .replace("@password@", MySqlServer.FLOW_PASSWORD)
                .replace("@database@", source.database())
                .replace("@table@", source.name())
                .replace("@start@", start);
    }
}
