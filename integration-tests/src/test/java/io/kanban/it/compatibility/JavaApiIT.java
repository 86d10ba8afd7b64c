package io.kanban.it.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChangeType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Code that was written or compiled against release 1's classes must compile and link against today's. */
class JavaApiIT {
    private static final List<String> PACKAGES = List.of("io.kanban", "io.kanban.worker", "io.kanban.dispatch");

    /** The manual tells users to implement only these. The other interfaces may gain methods. */
    private static final Set<String> IMPLEMENTED_BY_USERS = Set.of("io.kanban.worker.TaskHandler");

    private static final Set<JApiCompatibilityChangeType> NEW_METHODS = Set.of(
            JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    @Test
    void nothingPublicWasRemovedOrChanged() {
        assertEquals(List.of(), breaks(jars(Release.first(), "kanban-"), jars(Release.today(), "kanban-")));
    }

    @Test
    void aMissingClassIsNoticed() {
        List<String> breaks = breaks(jars(Release.first(), "kanban-"), jars(Release.today(), "kanban-core"));

        assertTrue(breaks.contains("io.kanban.dispatch.Dispatcher: CLASS_REMOVED"), breaks::toString);
    }

    private static List<String> breaks(List<Path> released, List<Path> current) {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        PACKAGES.forEach(name -> options.getFilters().getIncludes().add(new JavadocLikePackageFilter(name, true)));
        jars(Release.today(), "").forEach(jar -> options.getClassPathEntries().add(jar.toString()));
        List<String> breaks = new ArrayList<>();
        for (JApiClass type : new JarArchiveComparator(options).compare(archives(released), archives(current))) {
            String name = type.getFullyQualifiedName();
            collect(type, name, type, breaks);
            type.getInterfaces().forEach(each -> collect(type, name + " implements", each, breaks));
            collect(type, name + " extends", type.getSuperclass(), breaks);
            type.getConstructors().forEach(each -> collect(type, name + ".<init>", each, breaks));
            type.getMethods().forEach(each -> collect(type, name + "." + each.getName(), each, breaks));
            type.getFields().forEach(each -> collect(type, name + "." + each.getName(), each, breaks));
        }
        return breaks;
    }

    private static void collect(JApiClass type, String place, JApiCompatibility element, List<String> breaks) {
        boolean mayGainMethods = !IMPLEMENTED_BY_USERS.contains(type.getFullyQualifiedName());
        element.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .filter(change -> !(mayGainMethods && NEW_METHODS.contains(change.getType())))
                .forEach(change -> breaks.add(place + ": " + change.getType()));
    }

    private static List<JApiCmpArchive> archives(List<Path> jars) {
        return jars.stream().map(jar -> new JApiCmpArchive(jar.toFile(), "")).toList();
    }

    private static List<Path> jars(Release release, String prefix) {
        try (Stream<Path> files = Files.list(release.libraries())) {
            return files.filter(file -> file.getFileName().toString().matches(prefix + ".*\\.jar"))
                    .toList();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }
}
