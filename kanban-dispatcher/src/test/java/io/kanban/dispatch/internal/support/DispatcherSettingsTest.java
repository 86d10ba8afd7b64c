package io.kanban.dispatch.internal.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DispatcherSettingsTest {
    private final List<String> notices = new ArrayList<>();

    private Duration grace(String value) {
        return DispatcherSettings.crashGraceFrom(Map.of("KANBAN_CRASH_GRACE_SECONDS", value), notices::add);
    }

    @Test
    void theCrashGraceIsANumberOfSeconds() {
        assertEquals(Duration.ZERO, grace("0"));
        assertEquals(Duration.ofMillis(1_500), grace(" 1.5 "));
        assertEquals(Duration.ofSeconds(30), DispatcherSettings.crashGraceFrom(Map.of(), notices::add));
        assertEquals(List.of(), notices);
    }

    @Test
    void anythingElseFallsBackWithANotice() {
        List<String> values = List.of("", " ", "-1", "soon", "NaN", "9".repeat(30));
        values.forEach(value -> assertEquals(Duration.ofSeconds(30), grace(value), value));
        assertEquals(values.size(), notices.size());
    }
}
