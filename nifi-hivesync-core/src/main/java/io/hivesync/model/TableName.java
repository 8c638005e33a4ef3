package io.hivesync.model;

import io.hivesync.util.Digests;

/** A table as the source server names it. */
public record TableName(String database, String table) {
    /** Returns hex digits that identify this name on one server. */
    public String digest(String source) {
        return Digests.hex(source + '\0' + database + '\0' + table, 16);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
