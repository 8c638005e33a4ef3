/** Pooled connections to HiveServer2, and the guards that Hive's JDBC driver lacks. */
@NullMarked
package io.hivesync.hive.pool;

import org.jspecify.annotations.NullMarked;
