package io.hivesync.mysql;

/** A fault that stops capture until a person acts. The message names the cause and the remedy. */
public sealed class CaptureException extends RuntimeException permits LostPosition {
    public static final String COPY_AGAIN =
            "To go on from the present, clear the state of CaptureMySQLChanges: every table is then copied again.";

    private static final long serialVersionUID = 1;

    public CaptureException(String message) {
        super(message);
    }
}
