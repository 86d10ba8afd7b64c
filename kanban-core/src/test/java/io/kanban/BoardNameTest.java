package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.internal.text.DatabaseNames;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoardNameTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"jdbc:sqlite:x.db", ":memory:", "file:x.db", "sqlite:x.db", "jdbc:postgresql:d?password=secret"})
    void anotherToolsNameForADatabaseIsNoDirectory(String location) {
        InvalidInputException refusal = assertThrows(InvalidInputException.class, () -> Kanban.at(location));
        assertFalse(refusal.getMessage().contains("secret"));
    }

    @Test
    void aDirectoryThatHasSuchANameStillOpens(@TempDir Path existing) {
        assertEquals(existing, DatabaseNames.requireDirectory(":memory:", existing));
    }
}
