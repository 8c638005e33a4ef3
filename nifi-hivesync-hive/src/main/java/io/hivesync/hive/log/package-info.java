/** Change logs in Hive: their tables and views, and how rows are appended once. */
@NullMarked
package io.hivesync.hive.log;

import org.jspecify.annotations.NullMarked;
