/** Records progress, and builds the status entries that the view {@code hivesync.tables} shows. */
@NullMarked
package io.hivesync.status;

import org.jspecify.annotations.NullMarked;
