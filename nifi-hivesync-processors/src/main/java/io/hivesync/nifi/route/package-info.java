/** Splits and routes FlowFiles for RouteChangeEvents. */
@NullMarked
package io.hivesync.nifi.route;

import org.jspecify.annotations.NullMarked;
