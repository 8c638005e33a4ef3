/** Connects the sink to NiFi's queue and sessions. */
@NullMarked
package io.hivesync.nifi.sink;

import org.jspecify.annotations.NullMarked;
