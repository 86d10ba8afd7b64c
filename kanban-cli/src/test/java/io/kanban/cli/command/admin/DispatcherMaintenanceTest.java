package io.kanban.cli.command.admin;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Running;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DispatcherMaintenanceTest extends CommandTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    private void git(String script) throws Exception {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        Process process = shell.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
    }

    private List<String> backups() {
        return Stream.of(new File(board.location(), "backups").list())
                .filter(name -> name.endsWith(".backup"))
                .map(name -> name.substring(0, 6))
                .sorted()
                .toList();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(2)).until(condition);
    }

    @Test
    void gcRemovesSpentWorkspacesAndKeepsThoseThatHoldWorkOrAreNeeded() throws Exception {
        git(
                "git init -q repo; git -C repo -c user.name=t -c user.email=t@example.org commit -q --allow-empty -m start");
        shell = shell.with("PATH", System.getenv("PATH"));
        long scratch = kanban("create", "--workspace", "scratch", "--shell", "touch file")
                .id();
        long dirty = kanban("create", "--cwd", "repo", "--workspace", "worktree", "--shell", "touch file")
                .id();
        long base = kanban("create", "--cwd", "repo", "--workspace", "worktree", "--shell", "true")
                .id();
        kanban("create", "--triage", "--cwd", "repo", "--workspace", "worktree:task:" + base, "--shell", "true")
                .ok();
        kanban("dispatch", "--until-idle").ok();
        Path workspaces = Path.of(board.location(), "workspaces");
        kanban("gc", "--older-than", "0", "--dry-run").ok().prints("1 task ", "1 workspace");
        assertTrue(Files.exists(workspaces.resolve(scratch + "/file")));
        kanban("gc", "--older-than", "0")
                .ok()
                .prints("1 task ", "uncommitted changes", "Task 3 stays: task 4 branches");
        assertFalse(Files.exists(workspaces.resolve(Long.toString(scratch))));
        assertTrue(
                Files.exists(workspaces.resolve(dirty + "/file")) && Files.exists(workspaces.resolve(base + "/.git")));
    }

    @Test
    void theDispatcherKeepsAFewBackups() {
        shell = shell.with("KANBAN_BACKUP_INTERVAL", "50ms").with("KANBAN_BACKUP_KEEP", "2");
        try (Running dispatcher = shell.start("dispatch")) {
            for (List<String> expected :
                    List.of(List.of("auto-1"), List.of("auto-1", "auto-2"), List.of("auto-2", "auto-3"))) {
                eventually(() -> backups().equals(expected));
                kanban("create", "a change").ok();
            }
            kanban("stop").ok();
            dispatcher.result().ok();
        }
    }

    @Test
    void backupsCanBeKeptElsewhereWhereEachBoardHasItsOwn() {
        Path safe = folder.resolve("safe");
        shell = shell.with("KANBAN_BACKUP_INTERVAL", "50ms")
                .with("KANBAN_BACKUP_KEEP", "1")
                .with("KANBAN_BACKUP_DIR", safe.toString());
        kanban("init", "--board", "second").ok();
        List<String> boards = List.of(board.location(), "second");
        for (String location : boards) {
            try (Running dispatcher = shell.start("dispatch", "--board", location)) {
                eventually(() -> backupsUnder(safe) == boards.indexOf(location) + 1);
                kanban("stop", "--board", location).ok();
                dispatcher.result().ok();
            }
        }
        assertEquals(List.of(), backups());
    }

    private static long backupsUnder(Path directory) {
        return Stream.ofNullable(directory.toFile().listFiles())
                .flatMap(Stream::of)
                .flatMap(each -> Stream.of(each.list()))
                .filter(name -> name.endsWith(".backup"))
                .count();
    }

    @Test
    void theDispatchersCheckMakesItUnhealthyUntilTheFaultIsGone() {
        shell = shell.with("KANBAN_CHECK_INTERVAL", "50ms");
        Store store = Boards.storeOf(board);
        store.write(write -> Sql.of(write).update("INSERT INTO counters VALUES ('x', 'done', 0, 1)"));
        try (Running dispatcher = shell.start("dispatch")) {
            eventually(() -> kanban("status").out().contains("lane x counts 1 done"));
            kanban("status", "--check").exits(1);
            store.write(write -> Sql.of(write).update("DELETE FROM counters"));
            eventually(() -> kanban("status", "--check").exit() == 0);
            kanban("stop").ok();
            dispatcher.result().ok();
        }
    }
}
