package io.hivesync.nifi.hiveql;

import io.hivesync.hiveql.run.ResumePoint;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult;
import org.apache.nifi.processor.ProcessSession;

/**
 * Keeps FlowFiles in order across a retry. Those that a round leaves unfinished get numbered places in a line, and no
 * other is taken until they are all back.
 */
public final class RetryLine {
    static final String PLACE = "hivesync.retry.place";
    static final String PROGRESS = "hivesync.retry.progress";

    /** This limits content and attributes together. Once parsed and packed, they take several times as much heap. */
    static final long ROUND_BYTES = 32 << 20;

    private static final String NAME = "retry.line";
    private static final String LENGTH = "retry.flowfiles";
    private static final String SINCE = "retry.since";

    private final ProcessSession session;
    private final StateManager states;
    private final ComponentLog log;
    private final Clock clock;
    private final Map<String, String> state;
    private final String nextName = UUID.randomUUID().toString();
    private int nextLength;

    public RetryLine(ProcessSession session, StateManager states, ComponentLog log, Clock clock) throws IOException {
        this.session = session;
        this.states = states;
        this.log = log;
        this.clock = clock;
        this.state = states.getState(Scope.LOCAL).toMap();
    }

    /** Takes the FlowFiles whose turn it is. It takes none while some of the line have not come back. */
    public List<FlowFile> take(int batchSize, Duration maxWait) throws IOException {
        String name = state.get(NAME);
        if (name == null) {
            return takeNext(batchSize);
        }
        List<FlowFile> back = takeLine(name + " ");
        int away = Integer.parseInt(state.getOrDefault(LENGTH, "0")) - back.size();
        if (away > 0 && state.containsKey(SINCE)) {
            if (clock.now().toEpochMilli() - Long.parseLong(state.get(SINCE)) < maxWait.toMillis()) {
                session.rollback();
                return List.of();
            }
            log.warn(away + " FlowFiles went to retry and were not back within \"Max Retry Wait\". Later ones now run"
                    + " ahead of them. Lead retry back to this processor.");
        }
        if (back.isEmpty()) {
            states.clear(Scope.LOCAL);
            return takeNext(batchSize);
        }
        back.sort(Comparator.comparing(flowFile -> flowFile.getAttribute(PLACE)));
        return back;
    }

    // Each call reads one of the incoming queues.
    private List<FlowFile> takeLine(String prefix) {
        List<FlowFile> line = new ArrayList<>();
        List<FlowFile> more;
        do {
            more = session.get(flowFile ->
                    Objects.toString(flowFile.getAttribute(PLACE), "").startsWith(prefix)
                            ? FlowFileFilterResult.ACCEPT_AND_CONTINUE
                            : FlowFileFilterResult.REJECT_AND_CONTINUE);
        } while (line.addAll(more));
        return line;
    }

    private List<FlowFile> takeNext(int batchSize) {
        AtomicInteger places = new AtomicInteger(batchSize);
        AtomicLong room = new AtomicLong(ROUND_BYTES);
        return session.get(flowFile -> {
            long size = flowFile.getSize();
            for (String value : flowFile.getAttributes().values()) {
                size += value.length();
            }
            return places.decrementAndGet() > 0 && room.addAndGet(-size) > 0
                    ? FlowFileFilterResult.ACCEPT_AND_CONTINUE
                    : FlowFileFilterResult.ACCEPT_AND_TERMINATE;
        });
    }

    /** Whether the FlowFile has a place in the stored line, and has got no further since. */
    boolean isUnchanged(FlowFile flowFile, ResumePoint resume) {
        return Objects.toString(flowFile.getAttribute(PLACE), "").startsWith(state.get(NAME) + " ")
                && resume.toString().equals(flowFile.getAttribute(PROGRESS));
    }

    /** Gives an unfinished FlowFile the next place. */
    FlowFile add(FlowFile flowFile, ResumePoint resume) {
        String place = nextName + " " + String.format(Locale.ROOT, "%010d", nextLength++);
        return session.putAllAttributes(flowFile, Map.of(PLACE, place, PROGRESS, resume.toString()));
    }

    /**
     * Stores the line as the session commits.
     *
     * @param away whether its FlowFiles have left their queue, and so must be waited for
     */
    void close(boolean away) throws IOException {
        if (nextLength > 0) {
            Map<String, String> next = new HashMap<>(Map.of(NAME, nextName, LENGTH, String.valueOf(nextLength)));
            if (away) {
                next.put(SINCE, String.valueOf(clock.now().toEpochMilli()));
            }
            session.setState(next, Scope.LOCAL);
        } else if (!state.isEmpty()) {
            session.clearState(Scope.LOCAL);
        }
    }
}
