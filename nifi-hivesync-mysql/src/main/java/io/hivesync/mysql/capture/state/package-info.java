/** Defines what capture and its processor exchange: settings, requests, deliveries and the stored state. */
@NullMarked
package io.hivesync.mysql.capture.state;

import org.jspecify.annotations.NullMarked;
