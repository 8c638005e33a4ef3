/** The connection to the metastore, and the table properties that say whose a table is. */
@NullMarked
package io.hivesync.hadoop.metastore;

import org.jspecify.annotations.NullMarked;
