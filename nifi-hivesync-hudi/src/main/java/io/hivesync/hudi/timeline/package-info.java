/** Starts, completes, rolls back, cleans and archives a table's commits, through Hudi's Java client. */
@NullMarked
package io.hivesync.hudi.timeline;

import org.jspecify.annotations.NullMarked;
