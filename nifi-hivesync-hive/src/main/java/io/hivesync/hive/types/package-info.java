/** Describes Hive's types and tables, and fits values to them exactly. */
@NullMarked
package io.hivesync.hive.types;

import org.jspecify.annotations.NullMarked;
