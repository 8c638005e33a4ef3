package io.hivesync.mysql.capture.state;

import io.hivesync.model.Stoppage;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What capture needs from the processor that runs it. It is called on capture's own thread. */
public interface CaptureHost {
    /** The sinks' requests for a new copy: by {@link TableId#key()}, the batch number that it must begin after. */
    Map<String, Long> repairRequests() throws IOException;

    /** The tables that the user has named to be copied again. */
    default List<CopyAgainEntry> copyAgain() {
        return List.of();
    }

    /** Takes all that is stopped now, whenever that changes. */
    default void stoppages(List<Stoppage> stoppages) throws IOException {}

    /** The same one each time. */
    CaptureLink link();

    default Clock clock() {
        return Clock.SYSTEM;
    }

    void info(String message);

    /** Trouble that capture expects to get over by itself. */
    void warn(String message);

    /** Trouble that lasts until a person acts. */
    void error(String message);

    /** Reports an unexpected fault. Its stack trace has been stripped of any message that could quote a value. */
    default void error(String message, Throwable trace) {
        error(message);
    }
}
