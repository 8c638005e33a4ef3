/** The processors and services. Users' flows store these class names, so they never move. */
@NullMarked
package io.hivesync.nifi;

import org.jspecify.annotations.NullMarked;
