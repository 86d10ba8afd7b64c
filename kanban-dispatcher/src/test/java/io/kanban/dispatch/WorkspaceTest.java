package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.workspace.WorkspaceCollector;
import io.kanban.internal.workspace.WorkspaceCollector.Verdict;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class WorkspaceTest extends DispatcherTestBase {
    private static final String GIT = "git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false ";
    private static final String COMMIT = " && git add . && " + GIT + "commit -qm work";

    private Path repository() throws Exception {
        assumeProgram("git");
        Path repository = Files.createDirectory(folder.resolve("the repo"));
        sh(repository, "git init -q . && echo one > file" + COMMIT + " && git tag first && echo two > file" + COMMIT);
        return repository;
    }

    private static String sh(Path directory, String text) throws Exception {
        Process process = new ProcessBuilder("sh", "-c", text)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output.strip();
    }

    private Path workspace(long id) {
        return boardLocation().workspaces().resolve(Long.toString(id));
    }

    private Map<Long, String> collect(boolean dryRun) throws Exception {
        return new WorkspaceCollector(board, System.getenv())
                .collect(Duration.ZERO, dryRun).stream()
                        .collect(Collectors.toMap(
                                Verdict::taskId, one -> Objects.requireNonNullElse(one.keptBecause(), "removed")));
    }

    @Test
    void reworkFindsTheScratchDirectoryAsItWasLeft() throws IOException {
        long id = add(shell("echo \"$KANBAN_WORKSPACE\" >> visits")
                .workspace("scratch")
                .review(true));
        runAll();
        board.tasks().requestChanges(id, "again");
        runAll();
        assertEquals(
                Collections.nCopies(2, workspace(id).toString()),
                Files.readAllLines(workspace(id).resolve("visits")));
    }

    @Test
    void worktreesHaveTheirOwnBranchesFromTheirBases() throws Exception {
        Path repository = repository();
        sh(repository, "git branch kanban-task-2");
        long head = add(shell("cat file && echo three > file" + COMMIT)
                .key("k")
                .batch("b")
                .cwd(repository)
                .workspace("worktree"));
        long tagged = add(
                shell("cat file; git symbolic-ref --short HEAD").cwd(repository).workspace("worktree:first"));
        long stacked = add(shell("cat file")
                .batch("b")
                .cwd(repository)
                .workspace("worktree:task:k")
                .after(head));
        for (int i = 0; i < 4; i++) {
            add(shell("true").cwd(repository).workspace("worktree"));
        }
        runAll(dispatcher().workers(8));
        assertEquals(
                List.of("two\n", "one\nkanban-task-2-2\n", "three\n"), List.of(log(head), log(tagged), log(stacked)));
        assertEquals(7, board.stats().counts().get(TaskStatus.DONE));
        assertEquals("two", sh(repository, "cat file; git status --porcelain"));
    }

    @Test
    void aRemovedWorktreeComesBackFromItsBranch() throws Exception {
        Path repository = repository();
        long id = add(shell("cat file && echo attempt $KANBAN_ATTEMPT > file" + COMMIT)
                .cwd(repository)
                .workspace("worktree"));
        runAll();
        sh(folder, "rm -rf '" + workspace(id) + "'");
        board.tasks().forceRetry(List.of(id));
        runAll();
        assertEquals("attempt 1\n", log(id));
    }

    @Test
    void whatCannotBeMadeFailsWithItsCause() throws Exception {
        Path repository = repository();
        long noRepository = add(shell("true").cwd(folder.resolve("nowhere")).workspace("worktree"));
        long noCommit = add(shell("true").cwd(repository).workspace("worktree:nonsense"));
        long noParent = add(shell("true")
                .cwd(repository)
                .workspace("worktree:task:" + noCommit)
                .afterAny(noCommit));
        long inTheWay = add(shell("true").workspace("scratch"));
        Files.createDirectories(workspace(inTheWay));
        runAll();
        assertContains(task(noRepository).lastError().orElseThrow(), "needs a git repository");
        assertContains(task(noCommit).lastError().orElseThrow(), "'nonsense' is no commit");
        assertContains(task(noParent).lastError().orElseThrow(), "has no worktree");
        assertContains(task(inTheWay).lastError().orElseThrow(), "kanban did not make it");
    }

    @Test
    void aHangingGitHoldsUpNoOtherTaskAndCanBeCancelled() throws Exception {
        Path repository = repository();
        Path hook = Files.createDirectories(repository.resolve(".git/hooks")).resolve("post-checkout");
        Files.writeString(hook, "#!/bin/sh\necho $$ > '" + folder + "/hook'\nexec sleep 600\n")
                .toFile()
                .setExecutable(true);
        long id = add(shell("true").cwd(repository).workspace("worktree"));
        start();
        long pid = Long.parseLong(awaitLines("hook", 1).get(0));
        awaitStatus(add(shell("true").workspace("scratch")), TaskStatus.DONE);
        board.tasks().cancel(List.of(id));
        eventually().until(() -> !run(id).holding());
        assertFalse(isAlive(pid));

        Files.delete(hook);
        board.tasks().retry(List.of(id));
        awaitStatus(id, TaskStatus.DONE);
    }

    @Test
    void collectionRemovesOnlyWhatKanbanMadeAndFollowsNoLink() throws Exception {
        Path precious = Files.createDirectory(folder.resolve("precious"));
        Files.writeString(precious.resolve("file"), "kept");
        long linking = add(shell("ln -s '" + precious + "' link; mkdir -p a/b; chmod 0 a/b a")
                .workspace("scratch"));
        long replaced = add(shell("cd ..; rmdir $KANBAN_TASK; ln -s '" + precious + "' $KANBAN_TASK")
                .workspace("scratch"));
        long inReview = add(shell("true").workspace("scratch").review(true));
        long foreign = add(shell("true"));
        runAll();
        Files.createDirectory(workspace(foreign));

        assertEquals(List.of(), new WorkspaceCollector(board, Map.of()).collect(Duration.ofHours(1), false));
        Map<Long, String> expected = Map.of(linking, "removed", replaced, "it was replaced by a symbolic link");
        assertEquals(expected, collect(true));
        assertTrue(Files.exists(workspace(linking)));
        assertEquals(expected, collect(false));
        assertFalse(Files.exists(workspace(linking)));
        assertTrue(Files.exists(workspace(inReview)) && Files.exists(workspace(foreign)));
        assertEquals("kept", Files.readString(precious.resolve("file")));
    }

    @Test
    void collectionKeepsDirtyAndUnmergedWorktrees() throws Exception {
        Path repository = repository();
        Function<String, Long> worktree =
                text -> add(shell(text).cwd(repository).workspace("worktree"));
        long clean = worktree.apply("true");
        long dirty = worktree.apply("touch new");
        long committed = worktree.apply("touch made" + COMMIT);
        long detached = worktree.apply("git checkout -q --detach && touch other" + COMMIT);
        runAll();

        Map<Long, String> verdicts = collect(false);
        assertEquals("removed", verdicts.get(clean));
        assertContains(verdicts.get(dirty), "uncommitted");
        assertContains(verdicts.get(committed), "not merged");
        assertContains(verdicts.get(detached), "not merged");

        sh(repository, GIT + "merge -q kanban-task-" + committed);
        assertEquals("removed", collect(false).get(committed));
        assertEquals(
                "kanban-task-" + dirty + "\nkanban-task-" + detached,
                sh(repository, "git branch --list --format='%(refname:short)' 'kanban-*'"));
        assertEquals("3", sh(repository, "git worktree list | wc -l"));
    }

    @Test
    void collectionKeepsWhereAnUnfinishedTaskWillStart() throws Exception {
        long id = add(shell("mkdir inner").workspace("scratch"));
        runAll();
        long later = add(NewTask.builder()
                .shell("true")
                .triage(true)
                .createdFrom(workspace(id).resolve("inner")));
        assertEquals(
                "task " + later + " is still to start in it", collect(false).get(id));
        board.tasks().cancel(List.of(later));
        assertEquals("removed", collect(false).get(id));
    }

    @Test
    void collectionTakesIgnoredFoldersThatAreReadOnly() throws Exception {
        Path repository = repository();
        sh(repository, "git branch kanban; mkdir -p .git/info; echo cache >> .git/info/exclude");
        long id = add(shell("mkdir -p cache/a && touch cache/a/f && chmod 555 cache/a")
                .cwd(repository)
                .workspace("worktree"));
        runAll();
        assertEquals(Map.of(id, "removed"), collect(false));
    }
}
