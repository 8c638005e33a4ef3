/** What a table format implements, and the values that its methods take. {@link io.hivesync.store.Destination} is the way in. */
@NullMarked
package io.hivesync.store;

import org.jspecify.annotations.NullMarked;
