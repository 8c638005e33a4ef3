/** Reads the source's catalog, and decodes rows by the shapes that it gives. */
@NullMarked
package io.hivesync.mysql.catalog;

import org.jspecify.annotations.NullMarked;
