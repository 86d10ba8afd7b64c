package io.kanban.it;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static io.kanban.it.ArchitectureTest.API;
import static io.kanban.it.ArchitectureTest.PRODUCT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps packages small and free of cycles, and names unambiguous. */
class PackageLayoutTest {
    private static final int MOST_CLASSES_IN_A_PACKAGE = 32;

    /** The API's packages are left out: their entry points call the internals, which implement their interfaces. */
    @Test
    void noPackagesDependOnEachOtherInACycle() {
        SliceAssignment byPackage = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                String name = type.getPackageName();
                return name.startsWith("io.kanban.") && !API.contains(name)
                        ? SliceIdentifier.of(name)
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "packages";
            }
        };

        slices().assignedFrom(byPackage).should().beFreeOfCycles().check(PRODUCT);
    }

    /** The API's packages are left out, because a released class cannot move. */
    @Test
    void noPackageIsLarge() {
        Stream<JavaClass> internal = topLevelClasses().filter(type -> !API.contains(type.getPackageName()));

        assertEquals(List.of(), sharedByMoreThan(MOST_CLASSES_IN_A_PACKAGE, internal, JavaClass::getPackageName));
    }

    @Test
    void noSimpleNameIsUsedTwice() {
        assertEquals(List.of(), sharedByMoreThan(1, topLevelClasses(), JavaClass::getSimpleName));
    }

    private static Stream<JavaClass> topLevelClasses() {
        return PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .filter(type -> !type.getSimpleName().equals("package-info"));
    }

    private static List<String> sharedByMoreThan(int most, Stream<JavaClass> types, Function<JavaClass, String> name) {
        return types.collect(Collectors.groupingBy(name, Collectors.counting())).entrySet().stream()
                .filter(entry -> entry.getValue() > most)
                .map(Map.Entry::toString)
                .toList();
    }
}
