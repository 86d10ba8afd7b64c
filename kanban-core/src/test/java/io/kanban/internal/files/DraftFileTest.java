package io.kanban.internal.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftFileTest {
    @TempDir
    Path directory;

    @Test
    void theTargetChangesOnlyWhenADraftIsPublished() throws IOException {
        Path target = Files.writeString(directory.resolve("file"), "old");
        try (DraftFile draft = DraftFile.ofThisProcess(target)) {
            draft.write("abandoned", true);
        }
        assertOnlyFile("old");

        Files.writeString(directory.resolve("left"), "by a killed process");
        try (DraftFile draft = DraftFile.named(target, "left")) {
            draft.write("new", false).publish();
        }
        assertOnlyFile("new");
    }

    @Test
    void ofTwoCreatorsTheFirstWins() throws IOException {
        Path target = directory.resolve("file");
        try (DraftFile first = DraftFile.unique(target, "draft");
                DraftFile second = DraftFile.unique(target, "draft")) {
            first.write("first", true).publishIfAbsent();
            second.write("second", true).publishIfAbsent();
        }
        assertOnlyFile("first");
    }

    private void assertOnlyFile(String content) throws IOException {
        assertArrayEquals(new String[] {"file"}, directory.toFile().list());
        assertEquals(content, Files.readString(directory.resolve("file")));
    }
}
