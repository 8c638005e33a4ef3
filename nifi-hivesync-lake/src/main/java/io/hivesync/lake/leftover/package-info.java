/** Finds excluded columns in Iceberg tables, and takes their values out. */
@NullMarked
package io.hivesync.lake.leftover;

import org.jspecify.annotations.NullMarked;
