/** Decides which file group takes each row of a commit, and writes those groups. */
@NullMarked
package io.hivesync.hudi.write;

import org.jspecify.annotations.NullMarked;
