/** Reads HiveQL from FlowFiles, and routes them by their outcome. */
@NullMarked
package io.hivesync.nifi.hiveql;

import org.jspecify.annotations.NullMarked;
