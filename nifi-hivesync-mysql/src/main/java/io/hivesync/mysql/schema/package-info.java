/** The shapes of source tables, and what DDL does to them. */
@NullMarked
package io.hivesync.mysql.schema;

import org.jspecify.annotations.NullMarked;
