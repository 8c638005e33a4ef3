/** The rules by which batches give the same table in any order and however often they arrive. */
@NullMarked
package io.hivesync.order;

import org.jspecify.annotations.NullMarked;
