/** A mirror's columns in Iceberg, their values, and what HiveSync keeps in the table's properties. */
@NullMarked
package io.hivesync.lake.layout;

import org.jspecify.annotations.NullMarked;
