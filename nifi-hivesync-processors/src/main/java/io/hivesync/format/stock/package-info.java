/** Writes and reads the JSON events of NiFi's own CaptureChangeMySQL. */
@NullMarked
package io.hivesync.format.stock;

import org.jspecify.annotations.NullMarked;
