package io.hivesync.util;

/** The outcome of one step of a Verify button. A failed one gives the statement or setting that cures it. */
public record Check(String step, Result result, String explanation) {
    public enum Result {
        PASSED,
        /** The setting works today, and will cause trouble later. */
        WARNING,
        FAILED
    }

    public static Check passed(String step, String explanation) {
        return new Check(step, Result.PASSED, explanation);
    }

    public static Check warning(String step, String explanation) {
        return new Check(step, Result.WARNING, explanation);
    }

    public static Check failed(String step, String explanation) {
        return new Check(step, Result.FAILED, explanation);
    }
}
