/** Logs in to Kerberos for one component, with no effect on the others. */
@NullMarked
package io.hivesync.hadoop.kerberos;

import org.jspecify.annotations.NullMarked;
