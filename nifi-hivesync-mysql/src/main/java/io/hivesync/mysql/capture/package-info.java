/** Follows the binlog and copies tables, and hands out batches with the state that goes with them. */
@NullMarked
package io.hivesync.mysql.capture;

import org.jspecify.annotations.NullMarked;
