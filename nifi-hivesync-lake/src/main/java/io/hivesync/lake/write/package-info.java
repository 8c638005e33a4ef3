/** Builds the commits of a mirror: its rows, its tombstones and its columns. */
@NullMarked
package io.hivesync.lake.write;

import org.jspecify.annotations.NullMarked;
