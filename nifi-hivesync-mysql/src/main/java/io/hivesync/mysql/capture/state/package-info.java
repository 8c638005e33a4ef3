/** Capture's settings and its stored state. */
@NullMarked
package io.hivesync.mysql.capture.state;

import org.jspecify.annotations.NullMarked;
