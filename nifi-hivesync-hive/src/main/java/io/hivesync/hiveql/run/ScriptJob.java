package io.hivesync.hiveql.run;

import io.hivesync.hiveql.script.ScriptStatement;
import io.hivesync.hiveql.script.TableUse;
import io.hivesync.hiveql.write.ChangeOrder;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds one script and its outcome. */
public final class ScriptJob {
    public enum State {
        /** The script is not finished, and must come again before any later script. */
        WAITING,
        DONE,
        FAILED
    }

    final List<ScriptStatement> statements;
    final Set<String> key;
    final @Nullable ChangeOrder sequence;
    final Duration timeout;

    ResumePoint resume;

    /** Says why the script cannot run at all, and is empty if it can. */
    String readError = "";

    private State state = State.WAITING;
    private String error = "";
    private boolean mayHaveRun;

    /** @param key the key's columns in lower case; with none, rows are appended */
    public ScriptJob(
            List<ScriptStatement> statements,
            Set<String> key,
            @Nullable ChangeOrder sequence,
            Duration timeout,
            ResumePoint resume) {

        this.statements = statements;
        this.key = key;
        this.sequence = sequence;
        this.timeout = timeout;
        this.resume = resume;
    }

    /** Returns a job for a script that could not be read. It fails when its turn comes. */
    public static ScriptJob unreadable(String reason) {
        ScriptJob job = new ScriptJob(List.of(), Set.of(), null, Duration.ZERO, ResumePoint.START);
        job.readError = reason;
        return job;
    }

    public State state() {
        return state;
    }

    public String error() {
        return error;
    }

    /** Whether it failed with a statement that Hive may have applied, so that it must not simply run again. */
    public boolean mayHaveRun() {
        return mayHaveRun;
    }

    public ResumePoint resume() {
        return resume;
    }

    public TableUse tables() {
        return TableUse.of(statements);
    }

    void finished(int statement) {
        resume = resume.after(statement);
        settle();
    }

    void settle() {
        if (state == State.WAITING && resume.done() >= statements.size()) {
            state = State.DONE;
        }
    }

    void failInDoubt(int statement, String reason) {
        mayHaveRun = true;
        fail(
                statement,
                "It may or may not have been applied, and running it twice could do harm. Look at its table,"
                        + " and send it again if it is missing. " + reason);
    }

    void fail(int statement, String reason) {
        state = State.FAILED;
        error = statements.size() <= 1
                ? reason
                : "Statement " + (statement + 1) + " of " + statements.size() + " failed"
                        + (statement == 0 ? ". " : ", and those before it have been applied. ") + reason;
    }
}
