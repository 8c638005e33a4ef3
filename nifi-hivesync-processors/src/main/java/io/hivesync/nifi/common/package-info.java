/** What several components share: properties, relationships, counters and cluster state. */
@NullMarked
package io.hivesync.nifi.common;

import org.jspecify.annotations.NullMarked;
