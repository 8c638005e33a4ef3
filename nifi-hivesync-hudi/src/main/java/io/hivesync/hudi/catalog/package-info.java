/** Registers tables and their partitions in the metastore. */
@NullMarked
package io.hivesync.hudi.catalog;

import org.jspecify.annotations.NullMarked;
