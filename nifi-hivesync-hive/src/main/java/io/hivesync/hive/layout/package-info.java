/** The columns of a mirror, and the values that a row has in them. */
@NullMarked
package io.hivesync.hive.layout;

import org.jspecify.annotations.NullMarked;
