/** Checks the source server, and follows it to another node. */
@NullMarked
package io.hivesync.mysql.capture.failover;

import org.jspecify.annotations.NullMarked;
