/** Connects verification to NiFi's properties. */
@NullMarked
package io.hivesync.nifi.verify;

import org.jspecify.annotations.NullMarked;
