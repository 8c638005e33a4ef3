/** Schedules copies, repairs and other reads of the source. */
@NullMarked
package io.hivesync.mysql.capture.copy;

import org.jspecify.annotations.NullMarked;
