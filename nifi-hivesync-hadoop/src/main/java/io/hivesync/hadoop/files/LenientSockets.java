package io.hivesync.hadoop.files;

import org.apache.hadoop.net.StandardSocketFactory;

/**
 * Hadoop's usual sockets under another name. Hadoop keeps one RPC client for each class of socket factory, and the first
 * configuration decides whether that client accepts a server without Kerberos.
 */
final class LenientSockets extends StandardSocketFactory {}
