package io.hivesync.it.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a test class that kills the stack's NiFi, or changes the global settings of the stack's source. No other class that takes a
 * {@code Stack} runs beside it. A class that disturbs Hive or the test JVM needs JUnit's {@code @Isolated} instead.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface Disruptive {}
