/** Keeps change logs in Hive: it creates their tables and views, and appends each change once. */
@NullMarked
package io.hivesync.hive.log;

import org.jspecify.annotations.NullMarked;
