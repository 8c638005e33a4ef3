package io.hivesync.nifi.common;

import io.hivesync.util.Redaction;
import org.apache.nifi.processor.exception.ProcessException;

/**
 * Keeps row values out of NiFi's log. NiFi logs an exception that escapes a processor with all its causes, and a library's message may
 * quote the value that it failed on.
 */
public final class Triggers {
    private Triggers() {}

    public static void guard(Runnable trigger) {
        try {
            trigger.run();
        } catch (RuntimeException e) {
            // NiFi's own exceptions pass unchanged, because NiFi acts on their classes.
            throw e.getClass().getPackage() == ProcessException.class.getPackage() ? e : Redaction.standIn(e);
        }
    }
}
