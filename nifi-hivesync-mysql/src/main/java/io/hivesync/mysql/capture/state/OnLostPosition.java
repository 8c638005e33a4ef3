package io.hivesync.mysql.capture.state;

/** What capture does when no listed server can go on from its position. */
public enum OnLostPosition {
    STOP,
    COPY_AGAIN
}
