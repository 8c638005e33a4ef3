package io.hivesync.mysql;

/** A server cannot give all the changes that follow a position, or does not have all that came before it. */
public final class LostPosition extends CaptureException {
    private static final long serialVersionUID = 1;

    private final String reason;

    public LostPosition(String reason) {
        super(reason + " Set On Lost Position to \"Copy again\" to go on from the present with a new copy of every"
                + " table, or list a server that has the position in MySQL Nodes.");
        this.reason = reason;
    }

    /** Returns the message without the remedy. */
    public String reason() {
        return reason;
    }
}
