/** A real Spark and a real Flink, each of which runs one program on the stack's Iceberg tables and then ends. */
@NullMarked
package io.hivesync.sandbox.engine;

import org.jspecify.annotations.NullMarked;
