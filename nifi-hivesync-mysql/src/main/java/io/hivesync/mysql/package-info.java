/** The source server: connections, what it offers, and what is wanted of it. */
@NullMarked
package io.hivesync.mysql;

import org.jspecify.annotations.NullMarked;
