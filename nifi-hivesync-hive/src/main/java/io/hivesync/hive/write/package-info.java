/** Writes the rows of a mirror, by SQL or directly as ACID files. */
@NullMarked
package io.hivesync.hive.write;

import org.jspecify.annotations.NullMarked;
