/** The housekeeping tables: progress, held batches, and the status of each table. */
@NullMarked
package io.hivesync.lake.ledger;

import org.jspecify.annotations.NullMarked;
