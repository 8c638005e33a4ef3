/** Hive ACID tables as a destination. */
@NullMarked
package io.hivesync.hive;

import org.jspecify.annotations.NullMarked;
