/** The NiFi service for Hudi. Users' flows store its class name, so it must not move. */
@NullMarked
package io.hivesync.nifi.hudi;

import org.jspecify.annotations.NullMarked;
