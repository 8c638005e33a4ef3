/** Derives the row changes of foreign key cascades, which the binlog leaves out. */
@NullMarked
package io.hivesync.mysql.capture.cascade;

import org.jspecify.annotations.NullMarked;
