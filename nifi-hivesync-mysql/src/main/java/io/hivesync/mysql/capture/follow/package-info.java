/** Turns the binlog's transactions into changes of the tracked tables. */
@NullMarked
package io.hivesync.mysql.capture.follow;

import org.jspecify.annotations.NullMarked;
