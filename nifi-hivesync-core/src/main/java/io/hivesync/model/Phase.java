package io.hivesync.model;

/** What capture is doing with a table. */
public enum Phase {
    COPYING,
    STREAMING,
    /** A plain mirror lacks a change that the binlog did not spell out, and stands still until a new copy replaces it. */
    STALE,
    DROPPED
}
