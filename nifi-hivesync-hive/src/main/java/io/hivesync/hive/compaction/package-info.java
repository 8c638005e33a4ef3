/** Decides when to ask Hive for a compaction. */
@NullMarked
package io.hivesync.hive.compaction;

import org.jspecify.annotations.NullMarked;
