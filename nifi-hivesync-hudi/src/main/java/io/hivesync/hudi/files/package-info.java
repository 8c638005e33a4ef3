/** Reads and writes the base files and the log files of a table's file groups. */
@NullMarked
package io.hivesync.hudi.files;

import org.jspecify.annotations.NullMarked;
