/** Lays out a mirror's columns, and gives a source's row its values in them. */
@NullMarked
package io.hivesync.hive.layout;

import org.jspecify.annotations.NullMarked;
