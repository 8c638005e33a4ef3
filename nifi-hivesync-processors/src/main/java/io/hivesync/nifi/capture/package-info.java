/** Connects capture to NiFi's properties, state and sessions. */
@NullMarked
package io.hivesync.nifi.capture;

import org.jspecify.annotations.NullMarked;
