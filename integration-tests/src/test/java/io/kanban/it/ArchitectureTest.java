package io.kanban.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.kanban.TaskStatus;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Test;

/** Keeps the layers that docs/architecture.md describes. */
class ArchitectureTest {
    static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/io/kanban/testing/"))
            .importPackages("io.kanban");

    private static final String[] CORE = {"io.kanban", "io.kanban.worker", "io.kanban.internal.."};
    static final Set<String> API = Set.of("io.kanban", "io.kanban.worker", "io.kanban.dispatch");

    @Test
    void importsPointFromTheCommandLineToTheCore() {
        forbid(
                CORE,
                "io.kanban.dispatch..",
                "io.kanban.cli..",
                "io.kanban.format..",
                "io.kanban.web..",
                "io.kanban.mcp..",
                "picocli..",
                "ch.qos.logback..",
                "io.javalin..",
                "tools.jackson..");
        forbid(new String[] {"io.kanban.dispatch.."}, "io.kanban.cli..", "io.kanban.format..", "picocli..");
    }

    @Test
    void theWebBoardAndMcpDoNotImportTheCommandLineOrEachOther() {
        forbid(new String[] {"io.kanban.web.."}, "io.kanban.cli..", "io.kanban.mcp..", "picocli..");
        forbid(new String[] {"io.kanban.mcp.."}, "io.kanban.cli..", "io.kanban.web..", "picocli..");
        forbid(
                new String[] {"io.kanban.format.."},
                "io.kanban.cli..",
                "io.kanban.web..",
                "io.kanban.mcp..",
                "picocli..");
    }

    @Test
    void rulesArePure() {
        forbid(
                new String[] {"io.kanban.internal.rules"},
                "io.kanban.internal.engine..",
                "io.kanban.internal.store..",
                "java.io..",
                "java.nio..",
                "java.sql..");
        noClasses()
                .that()
                .resideInAPackage("io.kanban.internal.rules")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Clock.class, Random.class, ThreadLocalRandom.class)
                .check(PRODUCT);
    }

    @Test
    void theStoreHoldsNoRuleAndTheEngineNoDriver() {
        forbid(new String[] {"io.kanban.internal.store.."}, "io.kanban.internal.engine..", "io.kanban.internal.rules");
        forbid(
                new String[] {"io.kanban.internal.engine.."},
                "org.jdbi..",
                "io.kanban.internal.store.sqlite..",
                "io.kanban.internal.store.postgres..");
        // It may hand a caller's connection on to the store.
        noClasses()
                .that()
                .resideInAPackage("io.kanban.internal.engine..")
                .should()
                .accessClassesThat()
                .resideInAPackage("java.sql..")
                .check(PRODUCT);
    }

    @Test
    void adaptersHoldNoRuleAndNoSql() {
        String[] adapters = {
            "io.kanban.cli..",
            "io.kanban.format..",
            "io.kanban.web..",
            "io.kanban.mcp..",
            "io.kanban.dispatch..",
            "io.kanban.worker"
        };
        forbid(adapters, "io.kanban.internal.engine..", "io.kanban.internal.rules", "io.kanban.internal.store..");
    }

    @Test
    void onlyItsOwnBackEndNeedsThePostgresLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.kanban.internal.store.postgres..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.postgresql..", "com.zaxxer..")
                .check(PRODUCT);
    }

    @Test
    void statusIsAssignedInOnePlace() {
        classes()
                .that(describe(
                        "assign a status",
                        type -> type.getMethodCallsFromSelf().stream()
                                .anyMatch(call -> call.getName().equals("assignStatus"))))
                .should()
                .haveSimpleName("StateMachine")
                .check(PRODUCT);
    }

    @Test
    void theApiCanGrowWithoutBreakingCallers() {
        List<String> faults = new ArrayList<>();
        for (JavaClass type : PRODUCT) {
            if (!API.contains(type.getPackageName()) || !type.getModifiers().contains(JavaModifier.PUBLIC)) {
                continue;
            }
            if (type.isRecord()
                    || type.reflect().isSealed()
                    || (type.isEnum() && !type.isEquivalentTo(TaskStatus.class))) {
                faults.add(type.getName() + " cannot grow");
            }
            for (JavaMember member : type.getMembers()) {
                if (member.getModifiers().contains(JavaModifier.PUBLIC)) {
                    member.getAllInvolvedRawTypes().stream()
                            .map(used -> used.getBaseComponentType().getPackageName())
                            .filter(name -> !API.contains(name) && !name.matches("javax?\\..*"))
                            .forEach(name -> faults.add(member.getFullName() + " exposes " + name));
                }
            }
        }
        assertEquals(List.of(), faults);
    }

    private static void forbid(String[] packages, String... dependencies) {
        noClasses()
                .that()
                .resideInAnyPackage(packages)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(dependencies)
                .check(PRODUCT);
    }
}
