/** Opens Hadoop's file systems as a site's configuration files describe them. */
@NullMarked
package io.hivesync.hadoop.files;

import org.jspecify.annotations.NullMarked;
