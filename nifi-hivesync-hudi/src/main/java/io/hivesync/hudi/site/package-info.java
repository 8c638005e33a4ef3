/** Lets Hudi's library reach a Hadoop site as that site's user, and on the caller's thread. */
@NullMarked
package io.hivesync.hudi.site;

import org.jspecify.annotations.NullMarked;
