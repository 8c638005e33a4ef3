/** The files of Hive's ACID tables: which of them count, where a key's row is, and how events are written. */
@NullMarked
package io.hivesync.hive.acid;

import org.jspecify.annotations.NullMarked;
