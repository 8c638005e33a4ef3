package io.hivesync.it.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks a class of tests that needs -Dhivesync.site=strict. The build has a run of its own for them. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("strict")
@EnabledIfSystemProperty(named = "hivesync.site", matches = "strict", disabledReason = "It runs on the strict site")
public @interface OnStrictSite {}
