package io.hivesync.nifi.common;

import io.hivesync.model.Stoppage;
import io.hivesync.mysql.capture.state.CaptureLink;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What the processors of one flow share: its name, and what sinks and capture have to tell each other. */
public interface Coordination {
    String flowName();

    String housekeepingDatabase();

    /** Asks for a copy of a table that begins after the batch with this number. */
    void requestCopy(String tableKey, long afterBatch) throws IOException;

    /** By table key, the batch number that a copy must begin after. Requests stay once met, and then do nothing. */
    Map<String, Long> copyRequests() throws IOException;

    /** Notes a capture that has started on this node, in place of its last start. */
    void join(String capture, CaptureLink link);

    /** Those that are running on this node. */
    List<CaptureLink> captures();

    /** Replaces what the capture with this id has stopped. */
    void setStoppages(String capture, List<Stoppage> stoppages) throws IOException;

    /** What all of the flow's captures have stopped. */
    List<Stoppage> stoppages() throws IOException;
}
