package io.hivesync.nifi.common;

import org.apache.nifi.processor.Relationship;

/**
 * The relationships that several processors have. NiFi tells relationships apart by name, so the classes that route FlowFiles use these
 * constants, and each processor declares the same names with descriptions of its own.
 */
public final class Relationships {
    public static final Relationship SUCCESS = of("success", "");
    public static final Relationship FAILURE = of("failure", "");

    /** The attribute that holds the cause and the remedy on a FlowFile that has failed. */
    public static final String ERROR_ATTRIBUTE = "hivesync.error";

    private Relationships() {}

    public static Relationship success(String description) {
        return of(SUCCESS.getName(), description);
    }

    public static Relationship failure(String description) {
        return of(FAILURE.getName(), description);
    }

    public static Relationship of(String name, String description) {
        return builder(name, description).build();
    }

    /** Returns a relationship that needs no connection for its processor to be valid. */
    public static Relationship autoTerminated(String name, String description) {
        return builder(name, description).autoTerminateDefault(true).build();
    }

    private static Relationship.Builder builder(String name, String description) {
        return new Relationship.Builder().name(name).description(description);
    }
}
