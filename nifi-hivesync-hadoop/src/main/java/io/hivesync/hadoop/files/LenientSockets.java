package io.hivesync.hadoop.files;

import org.apache.hadoop.net.StandardSocketFactory;

/**
 * Gives Hadoop's standard socket factory another class name. Hadoop keeps one RPC client for each factory class, and the first
 * configuration to use it decides whether that client accepts a server without Kerberos.
 */
final class LenientSockets extends StandardSocketFactory {}
