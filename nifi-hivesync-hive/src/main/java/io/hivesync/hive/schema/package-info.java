/** Creates, finds, renames and alters mirrors. */
@NullMarked
package io.hivesync.hive.schema;

import org.jspecify.annotations.NullMarked;
