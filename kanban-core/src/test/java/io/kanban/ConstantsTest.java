package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.model.RunOutcome;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The public constants keep up with the strings that the library uses. */
class ConstantsTest {
    private static final Path SOURCES =
            Path.of(System.getProperty("kanban.checkout", "..")).resolve("kanban-core/src/main/java");

    @Test
    void everyOutcomeHasAConstant() throws IllegalAccessException {
        assertEquals(
                Arrays.stream(RunOutcome.values()).map(RunOutcome::text).collect(Collectors.toSet()),
                constants(RunOutcomes.class));
    }

    @Test
    void everyErrorCodeThatTheSourcesSpellOutHasAConstant() throws Exception {
        assertAllHaveConstants("Exception\\(\\s*\"([a-z_]+)\",", ErrorCodes.class);
    }

    @Test
    void everyEventKindThatTheSourcesSpellOutHasAConstant() throws Exception {
        assertAllHaveConstants(
                "write\\.(?:event|move)\\([^,;]+,[^,;]+,\\s*\"([a-z_-]+)\",", EventKinds.class, RunOutcomes.class);
    }

    private static void assertAllHaveConstants(String use, Class<?>... holders)
            throws IOException, IllegalAccessException {
        Pattern pattern = Pattern.compile(use);
        Set<String> used = new TreeSet<>();
        try (Stream<Path> files = Files.walk(SOURCES)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                pattern.matcher(Files.readString(file)).results().forEach(match -> used.add(match.group(1)));
            }
        }
        assertTrue(used.size() > 10, "the pattern no longer finds the uses");
        for (Class<?> holder : holders) {
            used.removeAll(constants(holder));
        }
        assertEquals(Set.of(), used, "add these to " + holders[0].getSimpleName());
    }

    private static Set<String> constants(Class<?> holder) throws IllegalAccessException {
        Set<String> values = new TreeSet<>();
        for (Field field : holder.getFields()) {
            String value = (String) field.get(null);
            assertEquals(value.toUpperCase(Locale.ROOT).replace('-', '_'), field.getName());
            values.add(value);
        }
        return values;
    }
}
