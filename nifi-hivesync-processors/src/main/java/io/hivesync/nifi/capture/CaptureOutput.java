package io.hivesync.nifi.capture;

import io.hivesync.mysql.capture.state.Delivery;
import java.io.Closeable;
import java.io.IOException;

/** Turns capture's deliveries into the FlowFiles of one session. */
public interface CaptureOutput extends Closeable {
    /** Returns whether the session may now be committed; if not, the next delivery must be written to it first. */
    boolean write(Delivery delivery) throws IOException;

    /** Lets go of any FlowFile that is still open, so that the session can be rolled back. */
    @Override
    default void close() throws IOException {}
}
