/** Reads column values, from row events and from SELECT, to the same result. */
@NullMarked
package io.hivesync.mysql.value;

import org.jspecify.annotations.NullMarked;
