/** Reads mirrors, for verification and for the cascades of foreign keys. */
@NullMarked
package io.hivesync.hive.read;

import org.jspecify.annotations.NullMarked;
