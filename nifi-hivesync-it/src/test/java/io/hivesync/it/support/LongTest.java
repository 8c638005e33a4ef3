package io.hivesync.it.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Marks a test, or a class of tests, that runs only with -Dhivesync.long. It is for slow tests and for further variants of a test
 * that always runs. Each thing that the README claims must keep a test without this mark.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfSystemProperty(named = LongTest.FLAG, matches = ".*", disabledReason = "It needs -D" + LongTest.FLAG)
public @interface LongTest {
    String FLAG = "hivesync.long";

    /** Whether the flag is set, for a test that takes more inputs when it is. */
    boolean ENABLED = System.getProperty(FLAG) != null;
}
