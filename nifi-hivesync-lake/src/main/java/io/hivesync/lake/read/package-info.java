/** Reads mirrors for verification and for the lookups of cascades. */
@NullMarked
package io.hivesync.lake.read;

import org.jspecify.annotations.NullMarked;
