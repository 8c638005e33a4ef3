package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.host.Choices;
import io.hivesync.sandbox.host.StackException;
import java.util.Locale;

/** How Hive is set up. */
public enum Site {
    /** Anyone may do anything. The metastore is in Derby, and the warehouse on the local disk. */
    PLAIN,
    /** As companies run it, which {@link StrictSite} describes. */
    STRICT;

    public static Site named(String label) throws StackException {
        return Choices.named("site", label, values());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
