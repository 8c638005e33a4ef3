/** Reads the records that a user's flow sends to PutHiveChanges, from Avro or through a Record Reader. */
@NullMarked
package io.hivesync.format.records;

import org.jspecify.annotations.NullMarked;
