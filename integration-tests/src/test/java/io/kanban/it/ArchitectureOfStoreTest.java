package io.kanban.it;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static io.kanban.it.ArchitectureTest.PRODUCT;

import io.kanban.internal.store.fast.Sql;
import org.junit.jupiter.api.Test;

/** Keeps the positional {@link Sql} on the create, claim and complete path, and SqlObject off it. */
class ArchitectureOfStoreTest {
    private static final String STORE = "io.kanban.internal.store";

    @Test
    void onlyTheFastPathAndTheBackEndsUseSql() {
        noClasses()
                .that()
                .resideOutsideOfPackages(STORE + ".fast", STORE + ".sqlite..", STORE + ".postgres..")
                .should()
                .dependOnClassesThat(belongToAnyOf(Sql.class).or(assignableTo(Sql.class)))
                .check(PRODUCT);
    }

    @Test
    void theFastPathUsesNoDao() {
        noClasses()
                .that()
                .resideInAPackage(STORE + ".fast")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(STORE + ".dao", "org.jdbi.v3.sqlobject..")
                .check(PRODUCT);
    }
}
