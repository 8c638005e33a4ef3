package io.hivesync.nifi.capture;

import io.hivesync.mysql.capture.Capture;
import io.hivesync.mysql.capture.state.Checkpoint;
import java.io.IOException;
import java.util.Map;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.components.state.StateMap;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** One start of capture in a processor, with the state that its last commit left unstored. */
public final class RunningCapture {
    public final Capture capture;

    private final ProcessorHost host;
    private final StateManager states;
    private final ComponentLog log;
    private Map<String, String> stored = Map.of();
    private @Nullable Checkpoint unstored;

    public RunningCapture(Capture capture, ProcessorHost host, StateManager states, ComponentLog log) {
        this.capture = capture;
        this.host = host;
        this.states = states;
        this.log = log;
    }

    /** Commits the session, with the state if that is due. */
    public void commit(ProcessSession session, Checkpoint checkpoint, Runnable onFailure) throws IOException {
        if (checkpoint.due()) {
            Map<String, String> state = checkpoint.encode();
            session.setState(state, Scope.CLUSTER);
            session.commitAsync(() -> committed(state), failure -> onFailure.run());
        } else {
            session.commitAsync(() -> committed(checkpoint), failure -> onFailure.run());
        }
    }

    private synchronized void committed(Map<String, String> state) {
        stored = state;
        unstored = null;
    }

    private synchronized void committed(Checkpoint checkpoint) {
        unstored = checkpoint;
    }

    /** Ends capture, and stores the last state unless another node has stored one since. */
    public void stop() {
        capture.close();
        host.close();
        storeLast();
    }

    private synchronized void storeLast() {
        if (unstored == null) {
            return;
        }
        try {
            StateMap present = states.getState(Scope.CLUSTER);
            if (present.toMap().equals(stored)) {
                states.replace(present, unstored.encode(), Scope.CLUSTER);
            }
        } catch (IOException e) {
            log.warn("Cannot store the last position, so the last seconds' changes will be sent again: "
                    + e.getMessage());
        }
    }
}
