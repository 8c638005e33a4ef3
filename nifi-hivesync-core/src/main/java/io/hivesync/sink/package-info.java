/** Decides when batches are written, and when a failed table is tried again. */
@NullMarked
package io.hivesync.sink;

import org.jspecify.annotations.NullMarked;
