/** Connects to the metastore, and reads the table properties that say which flow a table belongs to. */
@NullMarked
package io.hivesync.hadoop.metastore;

import org.jspecify.annotations.NullMarked;
