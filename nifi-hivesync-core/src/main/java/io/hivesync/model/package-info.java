/** Tables, columns, values and changes, which every other package shares. */
@NullMarked
package io.hivesync.model;

import org.jspecify.annotations.NullMarked;
