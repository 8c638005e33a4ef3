package io.hivesync.hiveql.run;

import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hiveql.script.ScriptStatement;
import io.hivesync.hiveql.write.Planner;
import io.hivesync.hiveql.write.RowBatch;
import io.hivesync.hiveql.write.RowWrite;
import io.hivesync.hiveql.write.StatementPlan;
import io.hivesync.hiveql.write.TableCache;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs scripts so that the result is that of running them in order. Writes of rows wait in batches until a statement comes that
 * could see them. A retryable failure ends the round, so that nothing overtakes the script that met it.
 */
public final class ScriptRound {
    private static final int TRIES = 3;

    // Finding one bad row among a million takes 20 failures in a row. More mean that the rows are not the cause.
    private static final int FAILURES_IN_A_ROW = 20;

    /**
     * The settings that a round gets from its processor.
     *
     * @param housekeeping the database of the tombstones
     * @param haltsOnFailure whether a permanent failure ends the round too
     * @param running turns false when the round should end; the present statement then has a few seconds
     */
    public record Setup(
            ConnectionSource pool,
            String housekeeping,
            boolean haltsOnFailure,
            BooleanSupplier running,
            Consumer<String> warnings) {}

    /** One statement of a job. */
    private record Step(ScriptJob job, int index) {
        ScriptStatement statement() {
            return job.statements.get(index);
        }

        String doubt() {
            return job.resume.doubtOf(index);
        }
    }

    private record Member(Step step, RowWrite write) {}

    private record OpenBatch(RowBatch rows, String doubt, List<Member> members) {}

    /** Ends the round. Its message describes the retryable failure, if there was one. */
    private static final class Halt extends Exception {
        private static final long serialVersionUID = 1;

        Halt(String fault) {
            super(fault);
        }
    }

    private final Setup setup;
    private final ScriptConnection connection;
    private final TableCache tables;
    private final List<OpenBatch> open = new ArrayList<>();
    private int failuresInARow;

    private ScriptRound(Setup setup, ScriptConnection connection) {
        this.setup = setup;
        this.connection = connection;
        this.tables = new TableCache(setup.housekeeping());
    }

    /** Returns the retryable failure that ended the round, if one did. Each job records what became of it. */
    public static Optional<String> run(Setup setup, List<ScriptJob> jobs) {
        try (ScriptConnection connection = new ScriptConnection(setup.pool(), setup.running(), setup.warnings())) {
            ScriptRound round = new ScriptRound(setup, connection);
            for (ScriptJob job : jobs) {
                round.run(job);
            }
            round.flush();
            return Optional.empty();
        } catch (Halt halt) {
            return Optional.ofNullable(halt.getMessage()).filter(fault -> !fault.isEmpty());
        }
    }

    private void run(ScriptJob job) throws Halt {
        if (!job.readError.isEmpty()) {
            refuse(new Step(job, 0), job.readError);
            return;
        }
        boolean isScript = job.statements.size() > 1;
        if (isScript) {
            flush();
        }
        try {
            for (int i = 0; i < job.statements.size() && job.state() == ScriptJob.State.WAITING; i++) {
                if (i >= job.resume.done() || job.statements.get(i).isSessionSetup()) {
                    run(new Step(job, i));
                }
            }
            if (isScript) {
                flush();
            }
            job.settle();
        } finally {
            if (connection.reset()) {
                tables.forgetTables();
            }
        }
    }

    private void run(Step step) throws Halt {
        ScriptJob job = step.job();
        try {
            HiveSession hive = connection.session(job.timeout);
            StatementPlan plan = Planner.plan(hive, tables, step.statement(), job.key, job.sequence);
            if (plan instanceof RowWrite write) {
                join(new Member(step, write), tables.longestLiteral(hive));
                return;
            }
            flush();
            boolean waits = job.state() == ScriptJob.State.WAITING;
            if (waits && plan instanceof StatementPlan.Truncation truncation) {
                requireRunning();
                truncation.write(hive, tables);
                job.finished(step.index());
            } else if (waits && plan instanceof StatementPlan.Alone alone) {
                connection.before(step.statement(), hive);
                execute(step, alone.sql(), hive);
            }
        } catch (StoreException e) {
            HiveFault fault = HiveFault.of(e);
            haltIfRetryable(fault, List.of(step));
            refuse(step, describe(fault, List.of(step)));
        }
    }

    private void execute(Step step, String sql, HiveSession hive) throws StoreException, Halt {
        requireRunning();
        tables.forgetTables();
        try {
            if (step.statement().writesRows()) {
                hive.executeWrite(sql);
            } else {
                hive.execute(sql);
            }
            step.job().finished(step.index());
        } catch (StoreException e) {
            HiveFault fault = HiveFault.of(e);
            boolean unknown = fault.kind() == HiveFault.Kind.LOST || fault.kind() == HiveFault.Kind.LATE;
            if (!unknown || step.statement().isRepeatable()) {
                throw e;
            }
            step.job().failInDoubt(step.index(), describe(fault, List.of(step)));
            throw new Halt(describe(fault, List.of(step)));
        }
    }

    private void join(Member member, int longestLiteral) throws Halt {
        RowWrite write = member.write();
        String doubt = member.step().doubt();
        Optional<OpenBatch> alike = open.stream()
                .filter(batch -> batch.doubt().equals(doubt) && batch.rows().isShapedLike(write))
                .findFirst();
        if (alike.isPresent() && alike.get().rows().accepts(write, longestLiteral)) {
            alike.get().rows().add(write);
            alike.get().members().add(member);
            return;
        }
        // A script's progress is one number, so its statements finish in order.
        if (alike.isPresent()
                || member.step().job().statements.size() > 1
                || !open.stream()
                        .allMatch(batch -> batch.members().get(0).write().commutesWith(write))) {
            flush();
        }
        open.add(new OpenBatch(new RowBatch(List.of(write)), doubt, new ArrayList<>(List.of(member))));
    }

    private void flush() throws Halt {
        while (!open.isEmpty()) {
            failuresInARow = 0;
            write(open.remove(0).members());
        }
    }

    private void write(List<Member> candidates) throws Halt {
        List<Member> members = candidates.stream()
                .filter(member -> member.step().job().state() == ScriptJob.State.WAITING)
                .toList();
        if (members.isEmpty()) {
            return;
        }
        requireRunning();
        List<Step> steps = members.stream().map(Member::step).toList();
        RowBatch batch = new RowBatch(members.stream().map(Member::write).toList());
        try {
            HiveSession hive = connection.session(steps.get(0).job().timeout);
            if (!steps.get(0).doubt().isEmpty() && batch.isInTable(hive, tables)) {
                setup.warnings()
                        .accept("Hive's answer to the INSERT of " + steps.size() + " statements was lost. The table has"
                                + " all of their rows, so it was not run again.");
            } else {
                batch.write(hive, tables);
            }
            failuresInARow = 0;
            steps.forEach(step -> step.job().finished(step.index()));
        } catch (StoreException e) {
            recover(members, HiveFault.of(e));
        }
    }

    private void recover(List<Member> members, HiveFault fault) throws Halt {
        List<Step> steps = members.stream().map(Member::step).toList();
        if (fault.mayHaveCommitted() && members.get(0).write().appends()) {
            String name = UUID.randomUUID().toString();
            steps.forEach(step -> step.job().resume = step.job().resume.inDoubt(name, step.index()));
        }
        if (failuresInARow == 0 || fault.isRetryable()) {
            haltIfRetryable(fault, steps);
        }
        failuresInARow++;
        boolean someRowsMayWork = fault.kind() == HiveFault.Kind.ROWS
                || (fault.kind() == HiveFault.Kind.UNCLEAR && failuresInARow < FAILURES_IN_A_ROW);
        if (someRowsMayWork && members.size() > 1) {
            write(members.subList(0, members.size() / 2));
            write(members.subList(members.size() / 2, members.size()));
            return;
        }
        String reason = describe(fault, steps);
        for (Step step : steps) {
            fail(step, reason);
        }
    }

    private void haltIfRetryable(HiveFault fault, List<Step> steps) throws Halt {
        boolean again = fault.mayBeRetryable() && steps.get(0).job().resume.tries() + 1 < TRIES;
        if (again) {
            steps.stream().map(Step::job).distinct().forEach(job -> job.resume = job.resume.triedAgain());
        }
        if (again || fault.isRetryable()) {
            throw new Halt(describe(fault, steps));
        }
    }

    /** Fails a statement that is in no batch. Batches that must come before that failure are written first. */
    private void refuse(Step step, String reason) throws Halt {
        if (setup.haltsOnFailure() || step.index() > 0) {
            flush();
        }
        fail(step, reason);
    }

    private void fail(Step step, String reason) throws Halt {
        if (step.job().state() == ScriptJob.State.WAITING) {
            step.job().fail(step.index(), reason);
        }
        if (setup.haltsOnFailure()) {
            throw new Halt("");
        }
    }

    private static String describe(HiveFault fault, List<Step> steps) {
        String message = fault.message();
        if (fault.fromHive()) {
            for (Step step : steps) {
                message = step.statement().withoutValues(message);
            }
        }
        return message;
    }

    private void requireRunning() throws Halt {
        if (!setup.running().getAsBoolean()) {
            throw new Halt("");
        }
    }
}
