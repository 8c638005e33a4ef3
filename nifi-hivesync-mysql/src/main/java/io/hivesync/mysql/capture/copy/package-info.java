/** Schedules the reads that run beside the binlog reader: copies, repairs and checks. */
@NullMarked
package io.hivesync.mysql.capture.copy;

import org.jspecify.annotations.NullMarked;
