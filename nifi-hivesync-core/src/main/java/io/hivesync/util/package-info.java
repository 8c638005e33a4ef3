/** Small helpers that know nothing of tables. */
@NullMarked
package io.hivesync.util;

import org.jspecify.annotations.NullMarked;
