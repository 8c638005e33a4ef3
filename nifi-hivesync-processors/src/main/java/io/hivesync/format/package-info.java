/** Writes a batch as a FlowFile's attributes and content, and reads it back. */
@NullMarked
package io.hivesync.format;

import org.jspecify.annotations.NullMarked;
