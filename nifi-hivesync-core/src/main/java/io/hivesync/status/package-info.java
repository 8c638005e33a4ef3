/** The status of each table, which `hivesync.tables` shows. */
@NullMarked
package io.hivesync.status;

import org.jspecify.annotations.NullMarked;
