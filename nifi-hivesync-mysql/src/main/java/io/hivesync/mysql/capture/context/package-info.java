/** Builds the parts that everything in one run of capture shares. */
@NullMarked
package io.hivesync.mysql.capture.context;

import org.jspecify.annotations.NullMarked;
