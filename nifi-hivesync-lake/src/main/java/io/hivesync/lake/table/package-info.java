/** The interfaces that a lake format implements: its tables, their states, their files and their commits. */
@NullMarked
package io.hivesync.lake.table;

import org.jspecify.annotations.NullMarked;
