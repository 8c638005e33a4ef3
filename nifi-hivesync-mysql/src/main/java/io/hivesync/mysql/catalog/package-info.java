/** What the source's catalog says of its tables now. */
@NullMarked
package io.hivesync.mysql.catalog;

import org.jspecify.annotations.NullMarked;
