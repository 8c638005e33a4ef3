/** Hive's types and tables, as DESCRIBE reports them. */
@NullMarked
package io.hivesync.hive.types;

import org.jspecify.annotations.NullMarked;
