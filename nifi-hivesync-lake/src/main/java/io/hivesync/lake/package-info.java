/** What the table formats of a lake have in common. Rows, types and filters are in the terms of the Iceberg API, for every format. */
@NullMarked
package io.hivesync.lake;

import org.jspecify.annotations.NullMarked;
