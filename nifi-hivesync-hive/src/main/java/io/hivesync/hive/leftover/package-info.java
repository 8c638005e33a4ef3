/** Finds excluded columns in Hive tables, and takes their values out. */
@NullMarked
package io.hivesync.hive.leftover;

import org.jspecify.annotations.NullMarked;
