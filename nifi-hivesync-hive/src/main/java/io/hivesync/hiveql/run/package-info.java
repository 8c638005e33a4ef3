/** Runs waiting scripts in order, and decides what becomes of each after a failure. */
@NullMarked
package io.hivesync.hiveql.run;

import org.jspecify.annotations.NullMarked;
