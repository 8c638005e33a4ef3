/** Change logs as Iceberg tables. */
@NullMarked
package io.hivesync.lake.log;

import org.jspecify.annotations.NullMarked;
