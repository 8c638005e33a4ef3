/** Drops the tables that were set aside once their time is up, and clears excluded columns from all that a flow has made. */
@NullMarked
package io.hivesync.leftover;

import org.jspecify.annotations.NullMarked;
