package io.hivesync.hive.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Lends connections to Hive. Closing one gives it back. */
@FunctionalInterface
public interface ConnectionSource {
    Connection get() throws SQLException;
}
