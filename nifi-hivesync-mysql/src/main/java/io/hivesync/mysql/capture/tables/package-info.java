/** The tables that capture tracks. */
@NullMarked
package io.hivesync.mysql.capture.tables;

import org.jspecify.annotations.NullMarked;
