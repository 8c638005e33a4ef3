/** Reads the binlog as whole transactions of raw events. */
@NullMarked
package io.hivesync.mysql.binlog;

import org.jspecify.annotations.NullMarked;
