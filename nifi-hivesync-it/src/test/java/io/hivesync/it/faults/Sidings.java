package io.hivesync.it.faults;

import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.util.Map;

/** Stock processors between capture and the sink, which can hold a third of the batches back and send a quarter again. */
final class Sidings {
    private static final String ROUTER = "org.apache.nifi.processors.standard.RouteOnAttribute";
    private static final String DRAW = "${random():mod(4):equals(0)}";

    private final Siding late;
    private final Siding again;

    /** A queue that lets its FlowFiles go on in random order while its gate runs. */
    private record Siding(FlowQueue queue, FlowQueue loop, Processor gate) {
        static Siding of(Group group, Processor dealer, String relationship, Processor sink) throws IOException {
            Processor gate = group.createProcessor(ROUTER, Map.of("drawn", DRAW));
            group.connect(gate, "drawn", sink);
            return new Siding(group.connect(dealer, relationship, gate), group.connect(gate, "unmatched", gate), gate);
        }

        long size() throws IOException {
            return queue.size() + loop.size();
        }

        long open() throws IOException {
            long waiting = size();
            gate.start();
            return waiting;
        }
    }

    /** Takes a flow that is stopped. */
    Sidings(BusyMirror mirror) throws IOException {
        Group group = mirror.group();
        Processor dealer = group.createProcessor(
                ROUTER,
                Map.of(
                        "late", "${uuid:matches('[0-4].*')}",
                        "prompt", "${uuid:matches('[^0-4].*')}",
                        "again", "${uuid:matches('.[0-3].*')}"));
        dealer.autoTerminate("unmatched");
        mirror.sendBatchesTo(dealer);
        group.connect(dealer, "prompt", mirror.sink());
        late = Siding.of(group, dealer, "late", mirror.sink());
        again = Siding.of(group, dealer, "again", mirror.sink());
        dealer.start();
        late.open();
    }

    void holdBack() throws IOException {
        late.gate().stop();
    }

    /** Returns how many were held back. */
    long release() throws IOException {
        return late.open();
    }

    /** Sends again those that were put aside since the last time, and returns their number. */
    long repeat() throws IOException {
        long sent = again.open();
        Poll.until("the repeats", Mirror.PATIENCE, () -> again.size() == 0);
        again.gate().stop();
        return sent;
    }

    /** Throws repeats away as they come, so that the flow can run empty. One that was sent just now could hide a loss. */
    void dropRepeats() throws IOException {
        again.gate().setProperties(Map.of("drawn", "${uuid:isNull()}", "dropped", "${uuid:notNull()}"));
        again.gate().autoTerminate("dropped");
        again.open();
    }

    void keepRepeats() throws IOException {
        again.gate().stop();
        again.gate().setProperties(Map.of("drawn", DRAW, "dropped", "${uuid:isNull()}"));
    }
}
