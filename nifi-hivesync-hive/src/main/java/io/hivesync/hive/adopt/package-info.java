/** Mirrors into a table that the user made. */
@NullMarked
package io.hivesync.hive.adopt;

import org.jspecify.annotations.NullMarked;
