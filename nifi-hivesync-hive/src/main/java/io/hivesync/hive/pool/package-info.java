/** Pools connections to HiveServer2, and adds the timeouts and security checks that Hive's JDBC driver lacks. */
@NullMarked
package io.hivesync.hive.pool;

import org.jspecify.annotations.NullMarked;
