/** What the user's table rules say of each table. */
@NullMarked
package io.hivesync.model.rules;

import org.jspecify.annotations.NullMarked;
