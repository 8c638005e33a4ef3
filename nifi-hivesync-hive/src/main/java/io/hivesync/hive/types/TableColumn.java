package io.hivesync.hive.types;

import io.hivesync.hive.jdbc.HiveQl;

/** A column of a user's table. */
public record TableColumn(String name, HiveType type, boolean partitions) {
    public String quoted() {
        return HiveQl.identifier(name);
    }
}
