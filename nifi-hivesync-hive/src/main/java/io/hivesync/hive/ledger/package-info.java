/** The housekeeping tables, which hold progress, status and tombstones. */
@NullMarked
package io.hivesync.hive.ledger;

import org.jspecify.annotations.NullMarked;
