/** Splits FlowFiles by type or table. */
@NullMarked
package io.hivesync.nifi.route;

import org.jspecify.annotations.NullMarked;
