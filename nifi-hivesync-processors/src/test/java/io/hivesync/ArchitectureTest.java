package io.hivesync;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
}
