package io.hivesync.sandbox.nifi;

import io.hivesync.sandbox.download.OldJdk;
import io.hivesync.sandbox.host.Choices;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.util.Optional;

/** The major versions of NiFi. */
public enum NifiLine {
    TWO("2", "2.3.0"),
    ONE("1", "1.18.0");

    private final String label;
    private final String version;

    NifiLine(String label, String version) {
        this.label = label;
        this.version = version;
    }

    public static NifiLine named(String label) throws StackException {
        return Choices.named("NiFi", label, values());
    }

    /** The newest line that this machine has a JDK for. */
    public static NifiLine newestPossible() throws IOException {
        return modernJdk().isPresent() ? TWO : ONE;
    }

    public String version() {
        return version;
    }

    public Jdk jdk() throws IOException {
        return switch (this) {
            case ONE -> OldJdk.obtain();
            case TWO ->
                modernJdk()
                        .orElseThrow(() -> new StackException("NiFi 2 needs a JDK 21 or later, and none was found. "
                                + "Install one under /usr/lib/jvm, name its folder in JAVA_HOME_21, or use --nifi 1."));
        };
    }

    private static Optional<Jdk> modernJdk() throws IOException {
        return Jdk.find(21, Integer.MAX_VALUE);
    }

    @Override
    public String toString() {
        return label;
    }
}
