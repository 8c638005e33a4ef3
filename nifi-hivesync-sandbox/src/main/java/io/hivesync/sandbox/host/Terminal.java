package io.hivesync.sandbox.host;

/** Progress goes to standard error, so that standard output holds only results. */
public final class Terminal {
    private Terminal() {}

    public static void say(String message) {
        System.err.println(message);
    }
}
