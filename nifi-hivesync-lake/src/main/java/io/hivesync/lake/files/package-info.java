/** What the formats share of writing files and registering them. */
@NullMarked
package io.hivesync.lake.files;

import org.jspecify.annotations.NullMarked;
