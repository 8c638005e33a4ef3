/** Runs statements on HiveServer2, and classifies their errors. */
@NullMarked
package io.hivesync.hive.jdbc;

import org.jspecify.annotations.NullMarked;
