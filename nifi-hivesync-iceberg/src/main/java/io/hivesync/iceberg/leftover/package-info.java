/** Finds excluded columns in Iceberg tables, and takes their values out. */
@NullMarked
package io.hivesync.iceberg.leftover;

import org.jspecify.annotations.NullMarked;
