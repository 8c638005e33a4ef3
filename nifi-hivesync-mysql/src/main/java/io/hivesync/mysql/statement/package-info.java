/** Reads SQL just far enough to tell which tables a statement touches, and how. */
@NullMarked
package io.hivesync.mysql.statement;

import org.jspecify.annotations.NullMarked;
