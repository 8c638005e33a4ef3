/** Reads HiveQL scripts and their parameters. Nothing here talks to Hive. */
@NullMarked
package io.hivesync.hiveql.script;

import org.jspecify.annotations.NullMarked;
