package io.hivesync.sandbox.flow;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.host.Choices;
import io.hivesync.sandbox.host.StackException;
import java.nio.file.Path;
import java.util.Locale;

/** How the mirror's rows reach Hive. */
public enum WritePath {
    DIRECT,
    SQL;

    public static WritePath named(String label) throws StackException {
        return Choices.named("write path", label, values());
    }

    public Path template() {
        return this == SQL ? Flow.MIRROR.template() : Stack.checkout().resolve("templates/mirror-direct.json");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
