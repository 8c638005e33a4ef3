/** Writes the rows of many statements into a user's own table, as one statement and with every value intact. */
@NullMarked
package io.hivesync.hiveql.write;

import org.jspecify.annotations.NullMarked;
