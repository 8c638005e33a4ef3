/**
 * The tests on real servers. They are all under src/test, in these packages:
 *
 * <ul>
 *   <li>{@code capture}: reading a source server. Most of these tests need no Hive.
 *   <li>{@code failover}: replicas, their promotion, and a lost binlog position.
 *   <li>{@code destination}: what a mirror must do in whichever table format it is kept.
 *   <li>{@code hive}: what is particular to Hive's ACID tables and to the two ways of writing them.
 *   <li>{@code log}, {@code hiveql} and {@code records}: change logs, PutHiveQL, and appending plain records.
 *   <li>{@code flow} and {@code template}: the components together, and the templates on both NiFi lines.
 *   <li>{@code faults}: flows under load whose servers and connections fail, on one node and on a cluster.
 *   <li>{@code security}: TLS and Kerberos.
 *   <li>{@code stack}: the local stack itself, and its command line.
 *   <li>{@code support}: the helpers that tests of several packages share.
 * </ul>
 */
package io.hivesync.it;
