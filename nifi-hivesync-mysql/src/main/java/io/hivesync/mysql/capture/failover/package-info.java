/** Decides whether a source server can be read, and which one to read after a failover. */
@NullMarked
package io.hivesync.mysql.capture.failover;

import org.jspecify.annotations.NullMarked;
