/** Reads and writes the files of Hive's ACID tables in metastore transactions, with no query. */
@NullMarked
package io.hivesync.hive.acid;

import org.jspecify.annotations.NullMarked;
