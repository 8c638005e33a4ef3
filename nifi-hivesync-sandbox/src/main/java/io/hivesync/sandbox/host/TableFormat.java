package io.hivesync.sandbox.host;

import java.util.Locale;

/** The format of the mirror's tables. */
public enum TableFormat {
    HIVE,
    ICEBERG,
    HUDI;

    public static TableFormat named(String label) throws StackException {
        return Choices.named("target", label, values());
    }

    /** Returns its name as prose has it. */
    public String label() {
        return name().charAt(0) + toString().substring(1);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
