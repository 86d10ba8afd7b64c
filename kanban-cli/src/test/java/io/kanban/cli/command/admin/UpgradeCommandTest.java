package io.kanban.cli.command.admin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.CommandTest;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.backend.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpgradeCommandTest extends CommandTest {
    @Test
    void aNewBoardNeedsNone() {
        assertEquals(
                "The board already has format 2, the newest.\n",
                kanban("upgrade").ok().out());
        assertEquals(false, kanban("upgrade", "--json").ok().json().get("upgraded"));
        kanban("upgrade", "--board", "nowhere").fails(5, "no board");
    }

    @Test
    void aDryRunSaysWhatTheUpgradeThenDoes(@TempDir Path old) {
        Stores.open(new OpenSettings(
                                new BoardAddress.Directory(old),
                                true,
                                null,
                                Duration.ofMinutes(1),
                                null,
                                Map.of(),
                                notice -> {})
                        .inFormat(1))
                .close();
        String at = "--board=" + old;

        assertEquals(
                "Would upgrade the board from format 1 to 2.\n",
                kanban("upgrade", at, "--dry-run").ok().out());
        assertEquals(
                false, kanban("upgrade", at, "--dry-run", "--json").ok().json().get("upgraded"));

        String said = kanban("upgrade", at).ok().out();
        assertTrue(
                said.startsWith("Upgraded the board from format 1 to 2.\nIts backup is " + old.resolve("backups")),
                said);
    }
}
