/** Holds what capture has read, and its position, until they are delivered. */
@NullMarked
package io.hivesync.mysql.capture.outbox;

import org.jspecify.annotations.NullMarked;
