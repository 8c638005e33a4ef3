/** Models the shapes of source tables, and works out what DDL does to them. */
@NullMarked
package io.hivesync.mysql.schema;

import org.jspecify.annotations.NullMarked;
