/** Appends plain records to a table that the user made, with each value exact. */
@NullMarked
package io.hivesync.hive.records;

import org.jspecify.annotations.NullMarked;
