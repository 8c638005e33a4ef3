/** Gathers changes into batches until they are delivered. */
@NullMarked
package io.hivesync.mysql.capture.outbox;

import org.jspecify.annotations.NullMarked;
