/** What several components share. */
@NullMarked
package io.hivesync.nifi.common;

import org.jspecify.annotations.NullMarked;
