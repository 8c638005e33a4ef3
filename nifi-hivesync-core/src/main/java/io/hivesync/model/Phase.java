package io.hivesync.model;

/** What capture is doing with a table. */
public enum Phase {
    COPYING,
    STREAMING,
    DROPPED
}
