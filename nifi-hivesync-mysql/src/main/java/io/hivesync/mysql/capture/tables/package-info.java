/** Keeps each captured table's shape, generation and rules as of the binlog position. */
@NullMarked
package io.hivesync.mysql.capture.tables;

import org.jspecify.annotations.NullMarked;
