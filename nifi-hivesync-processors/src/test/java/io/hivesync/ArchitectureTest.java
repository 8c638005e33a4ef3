package io.hivesync;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Holds the rules that the modules' dependencies cannot express. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.hivesync");

    @Test
    void onlyTheComponentsAndTheFlowFileFormatsKnowNifi() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.hivesync.nifi..", "io.hivesync.format..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.nifi..")
                .check(PRODUCT);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.hivesync.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void verificationAndCaptureReadMirrorsOnlyThroughTheSeam() {
        noClasses()
                .that()
                .resideInAnyPackage("io.hivesync.verify..", "io.hivesync.nifi.capture..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.hivesync.hive..", "io.hivesync.hiveql..", "io.hivesync.hadoop..")
                .check(PRODUCT);
    }

    @Test
    void onlyTheClockReadsTheTime() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.util\\.Clock\\$1")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(PRODUCT);
    }
}
