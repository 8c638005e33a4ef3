/** Reads a table's existing rows, a bounded chunk at a time. */
@NullMarked
package io.hivesync.mysql.copy;

import org.jspecify.annotations.NullMarked;
