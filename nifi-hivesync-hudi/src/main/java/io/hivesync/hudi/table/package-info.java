/** Gives Hudi tables the interfaces of a lake format. */
@NullMarked
package io.hivesync.hudi.table;

import org.jspecify.annotations.NullMarked;
