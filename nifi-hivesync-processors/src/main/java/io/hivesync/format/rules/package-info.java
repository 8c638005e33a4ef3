/** Reads table rules from YAML. */
@NullMarked
package io.hivesync.format.rules;

import org.jspecify.annotations.NullMarked;
