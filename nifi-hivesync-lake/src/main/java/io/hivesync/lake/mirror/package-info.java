/** The tables of mirrors: which one has a name, and which step goes to which table. */
@NullMarked
package io.hivesync.lake.mirror;

import org.jspecify.annotations.NullMarked;
