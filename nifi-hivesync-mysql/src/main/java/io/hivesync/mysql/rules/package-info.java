/** Binds the table rules to a source table's columns, and follows those through renames. */
@NullMarked
package io.hivesync.mysql.rules;

import org.jspecify.annotations.NullMarked;
