package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.model.Definition;
import io.kanban.internal.text.Durations;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputTest {
    @Test
    void limitsAreExactAndNamed() {
        NewTask.titled("😀".repeat(1_024)).body("é".repeat(1 << 19)).build();
        assertRefused("title is 1025 characters; the limit is 1024", task -> task.title("x".repeat(1_025)));
        assertRefused("payload is 1048577 bytes; the limit is 1 MiB", task -> task.payload("é".repeat(1 << 19) + "x"));
        assertRefused(
                "10,000 parents", task -> LongStream.rangeClosed(1, 10_001).forEach(task::after));
    }

    @Test
    void whatCouldNotBeStoredOrUsedIsRefused() {
        assertRefused("NUL", task -> task.body("a\0b"));
        assertRefused("surrogate", task -> task.title("\ud83d"));
        assertRefused("all digits", task -> task.key("007"));
        assertRefused("control characters", task -> task.label("a\nb"));
        assertRefused("KANBAN_TOKEN", task -> task.env("KANBAN_TOKEN", "x"));
        assertRefused("workspace", task -> task.workspace("worktree:--force"));
        assertRefused("max_attempts", task -> task.maxAttempts(0));
        assertRefused("a title or a command", NewTask.Builder::build);
    }

    @Test
    void aLongCommandGivesATitleThatShowsItsCut() {
        String title = Definition.of(NewTask.builder().shell("😀".repeat(2_000)).build()).title;
        assertEquals("😀".repeat(1_023) + "…", title);
    }

    @ParameterizedTest
    @CsvSource({"500ms,500ms", "90,1m30s", "1.5h,1h30m", "1d,1d", "0,0s", "0.0001,1ms"})
    void durationsRead(String text, String exact) {
        assertEquals(exact, Durations.format(Durations.parse("wait", text)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "5x", "m", "1h 30m", "1h30", "99999999999999999999d"})
    void badDurationsNameTheirField(String text) {
        assertTrue(assertThrows(InvalidInputException.class, () -> Durations.parse("wait", text))
                .getMessage()
                .startsWith("wait"));
    }

    private static void assertRefused(String messagePart, Consumer<NewTask.Builder> use) {
        String message = assertThrows(InvalidInputException.class, () -> use.accept(NewTask.builder()))
                .getMessage();
        assertTrue(message.contains(messagePart), message);
    }
}
