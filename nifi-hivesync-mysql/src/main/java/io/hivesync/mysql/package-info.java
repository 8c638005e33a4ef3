/** Connects to the source server and runs queries on it. */
@NullMarked
package io.hivesync.mysql;

import org.jspecify.annotations.NullMarked;
