package io.hivesync.nifi.common;

import io.hivesync.util.Redaction;
import org.apache.nifi.processor.exception.ProcessException;

/** NiFi logs what escapes a processor with all its causes, and a library's message may quote the value that it failed on. */
public final class Triggers {
    private Triggers() {}

    public static void guard(Runnable trigger) {
        try {
            trigger.run();
        } catch (RuntimeException e) {
            // NiFi acts on the classes of its own faults.
            throw e.getClass().getPackage() == ProcessException.class.getPackage() ? e : Redaction.standIn(e);
        }
    }
}
