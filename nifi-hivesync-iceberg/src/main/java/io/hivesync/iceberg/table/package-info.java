/** Gives Iceberg tables the interfaces of a lake format. */
@NullMarked
package io.hivesync.iceberg.table;

import org.jspecify.annotations.NullMarked;
