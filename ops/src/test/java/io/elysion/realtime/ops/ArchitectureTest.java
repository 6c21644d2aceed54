package io.elysion.realtime.ops;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.fleet.RedisHeartbeats;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {

    private static final String SHARED = "io.elysion.realtime.shared..";
    private static final String COMMAND = "io.elysion.realtime.command..";
    private static final String PROJECTION = "io.elysion.realtime.projection..";
    private static final String OPS = "io.elysion.realtime.ops..";
    private static final String ELYSION = "io.elysion.realtime.*.elysion..";
    private static final String CODESYNC = "io.elysion.realtime.*.codesync..";

    /** Reads the settings, and builds a node from them. */
    private static final String[] WIRING = packages("ops.settings", "ops.node");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.elysion.realtime");

    @Test
    void theSidesNeverImportEachOther() {
        forbid(List.of(COMMAND), PROJECTION, OPS);
        forbid(List.of(PROJECTION), COMMAND, OPS);
    }

    @Test
    void sharedCodeImportsNeitherSide() {
        forbid(List.of(SHARED), COMMAND, PROJECTION, OPS);
    }

    @Test
    void noPackageImportsOneThatImportsIt() {
        slices().matching("io.elysion.realtime.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {ELYSION, CODESYNC})
    void onlyTheWiringImportsAVendorsPackages(String vendor) {
        noClasses()
                .that()
                .resideOutsideOfPackage(vendor)
                .and()
                .resideOutsideOfPackages(WIRING)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor)
                .check(PRODUCT);
    }

    /** The commit package holds each frame back until the edits that it shows are logged. */
    @Test
    void onlyTheCommitPackageSendsOnASocket() {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages("command.commit"))
                .and()
                .areNotAssignableTo(Socket.class)
                .should()
                .accessTargetWhere(target(name("send")).and(targetOwner(assignableTo(Socket.class))))
                .check(PRODUCT);
    }

    @Test
    void springStaysAtTheEdges() {
        forbid(List.of(SHARED, PROJECTION), "org.springframework..");
        forbid(
                List.of(packages(
                        "command.board",
                        "command.commit",
                        "command.document",
                        "command.journal",
                        "command.mailbox",
                        "command.membership",
                        "command.presence",
                        "command.session")),
                "org.springframework..");
    }

    /** The simulator runs these packages against a log in memory. */
    @Test
    void theCoreReachesRedisOnlyThroughPorts() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(
                        "command.board",
                        "command.journal",
                        "command.commit",
                        "command.mailbox",
                        "projection.save",
                        "projection.fold",
                        "projection.compaction"))
                .should()
                .dependOnClassesThat(resideInAnyPackage(packages("shared.redis", "shared.redislog"))
                        .or(resideInAPackage("io.lettuce.."))
                        .or(type(RedisHeartbeats.class)))
                .check(PRODUCT);
    }

    @Test
    void nothingUsesJackson2() {
        forbid(List.of("io.elysion.."), "com.fasterxml.jackson.databind..", "com.fasterxml.jackson.core..");
    }

    @Test
    void packagesAreNamedAfterConcepts() {
        noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..service..", "..services..")
                .check(PRODUCT);
    }

    private static String[] packages(String... names) {
        return Stream.of(names)
                .map(name -> "io.elysion.realtime." + name + "..")
                .toArray(String[]::new);
    }

    private static void forbid(List<String> packages, String... dependencies) {
        noClasses()
                .that()
                .resideInAnyPackage(packages.toArray(String[]::new))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(dependencies)
                .check(PRODUCT);
    }
}
