/** Checks what was derived from DDL against a few old rows of the source. */
@NullMarked
package io.hivesync.mysql.sample;

import org.jspecify.annotations.NullMarked;
