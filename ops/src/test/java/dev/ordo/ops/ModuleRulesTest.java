package dev.ordo.ops;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Maven lets a module see all that its dependencies see. These rules say what it may use. */
class ModuleRulesTest {
    private static final JavaClasses ORDO = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.ordo");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("ops")
                .definedBy("dev.ordo.ops..")
                .layer("broker")
                .definedBy("dev.ordo.broker..")
                .layer("raft-group")
                .definedBy("dev.ordo.raft..")
                .layer("storage")
                .definedBy("dev.ordo.storage..")
                .layer("client")
                .definedBy("dev.ordo.client..")
                .layer("protocol")
                .definedBy("dev.ordo.protocol..")
                .whereLayer("ops")
                .mayOnlyAccessLayers("broker", "client", "protocol")
                .whereLayer("broker")
                .mayOnlyAccessLayers("raft-group", "storage", "client", "protocol")
                .whereLayer("raft-group")
                .mayOnlyAccessLayers("storage")
                .whereLayer("storage")
                .mayNotAccessAnyLayer()
                .whereLayer("client")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("protocol")
                .mayNotAccessAnyLayer()
                .check(ORDO);
    }

    @ParameterizedTest(name = "{0} stays in {1}")
    @CsvSource({
        "net.openhft..,       dev.ordo.storage..",
        "com.alipay..,        dev.ordo.raft..",
        "io.vertx.ext.web..,  dev.ordo.broker..",
        "io.micrometer..,     dev.ordo.broker..",
        "picocli..,           dev.ordo.ops..",
        "ch.qos.logback..,    dev.ordo.ops..",
        "org.apache.kafka..,  dev.ordo.ops.compare.."
    })
    void aLibraryStaysInItsModule(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(ORDO);
    }

    @Test
    void thePackagesOfOpsFormNoCycle() {
        slices().matching("dev.ordo.ops.(*)..").should().beFreeOfCycles().check(ORDO);
    }

    @Test
    void theSdkShowsItsUsersNothingOfVertxOrNetty() {
        List<JavaClass> api = ORDO.stream()
                .filter(type -> type.getPackageName().equals("dev.ordo.client") && isVisible(type))
                .toList();

        assertThat(api).isNotEmpty();
        assertThat(api)
                .allSatisfy(type -> assertThat(typesShownBy(type).map(JavaClass::getName))
                        .as("types shown by " + type.getName())
                        .noneMatch(name -> name.startsWith("io.vertx.") || name.startsWith("io.netty.")));
    }

    private static Stream<JavaClass> typesShownBy(JavaClass type) {
        Stream<JavaClass> inSignatures = type.getMembers().stream()
                .filter(ModuleRulesTest::isVisible)
                .map(JavaMember::getAllInvolvedRawTypes)
                .flatMap(types -> types.stream());
        return Stream.concat(
                inSignatures,
                Stream.concat(type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream()));
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
