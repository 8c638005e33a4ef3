package io.hivesync.mysql.copy;

import io.hivesync.mysql.Node;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How hard copies may work the source.
 *
 * @param connections how many read at once
 * @param rowsPerSecond over all tables; empty for no limit
 * @param replica where tables with a key are read, if not on the source
 * @param automaticBytes the size above which a table is not copied again unasked
 */
public record CopySettings(int connections, OptionalLong rowsPerSecond, Optional<Node> replica, long automaticBytes) {}
