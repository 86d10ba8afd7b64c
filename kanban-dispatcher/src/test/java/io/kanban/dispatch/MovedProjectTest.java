package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.workspace.WorkspaceCollector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A project folder with its {@code .kanban} is moved or copied from {@code a} to {@code b}. */
class MovedProjectTest extends DispatcherTestBase {
    /** Release 1 keeps no record of where a board is. */
    private static final String AS_RELEASE_1 = "rm -f a/.kanban/board.place; ";

    private static final String COMMIT =
            "git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -q --allow-empty -m work";

    @Override
    Board openBoard() {
        return Kanban.openOrCreate(folder.resolve("a/.kanban"));
    }

    private NewTask.Builder from(String directory, String text) {
        return shell(text).cwd(null).createdFrom(folder.resolve(directory));
    }

    private void reopenAfter(String change, String project) throws Exception {
        board.close();
        sh(change);
        board = Kanban.open(folder.resolve(project).resolve(".kanban"));
    }

    private String sh(String text) throws Exception {
        Process process = new ProcessBuilder("sh", "-ec", text)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output.strip();
    }

    private void assertRanIn(String directory, long id) throws Exception {
        assertEquals(folder.resolve(directory) + "\n", log(id));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv a b", "cp -a a b", AS_RELEASE_1 + "mv a b", AS_RELEASE_1 + "cp -r a b"})
    void tasksAndLanesFollowTheProject(String change) throws Exception {
        sh("mkdir a/sub a/lane a-data; ln -s a link");
        board.lanes().set("l", lane -> lane.cwd(folder.resolve("a/lane")));
        long below = add(from("a/sub", "pwd"));
        long top = add(from("a", "pwd"));
        long linked = add(from("a", "pwd").cwd(folder.resolve("link/sub")));
        long byLane = add(from("a", "pwd").lane("l"));
        long outside = add(from("a", "pwd").cwd(folder.resolve("a/../a-data")));
        reopenAfter(change + "; rm link; ln -s b link", "b");
        assertEquals(List.of(), board.maintenance().doctor().problems());
        assertEquals(folder + "/b/lane", task(byLane).directory().orElseThrow());
        runAll();
        assertRanIn("b/sub", below);
        assertRanIn("b", top);
        assertRanIn("b/sub", linked);
        assertRanIn("b/lane", byLane);
        assertRanIn("a-data", outside);
    }

    @Test
    void aProjectOfRelease1IsFoundFromItsSubdirectoryAlone() throws Exception {
        sh("mkdir -p a/src/deep far");
        long id = add(from("a/src/deep", "pwd"));
        reopenAfter(AS_RELEASE_1 + "mv a far/b", "far/b");
        runAll();
        assertRanIn("far/b/src/deep", id);
    }

    @Test
    void aDirectoryThatWasRemovedIsReportedAndNotTakenForAMove() throws Exception {
        long id = add(from("elsewhere/gone", "pwd"));
        reopenAfter(AS_RELEASE_1 + "touch a/file", "a");
        List<Diagnosis.Finding> problems = board.maintenance().doctor().problems();
        assertEquals(1, problems.size());
        assertContains(problems.get(0).message(), folder.resolve("elsewhere/gone") + " (task " + id + ")");
        runAll();
        assertEquals(TaskStatus.FAILED, task(id).status());
    }

    @Test
    void aBoardThatLeavesItsProjectKeepsItsTasksThere() throws Exception {
        long id = add(from("a", "pwd"));
        reopenAfter("touch a/file; mkdir b; mv a/.kanban b", "b");
        runAll();
        assertRanIn("a", id);
    }

    @ParameterizedTest
    @CsvSource({
        "mkdir b; mv a/.kanban b; ln -s ../b/.kanban a/.kanban, a",
        "mkdir b; mv a/.kanban b; mkdir a/.kanban, b",
        "mkdir a/sub; mv a/.kanban a/sub, a/sub"
    })
    void soDoesOneThatIsLinkedToOrReplacedOrMovedBelowIt(String change, String project) throws Exception {
        long id = add(from("a", "pwd"));
        reopenAfter("touch a/file; " + change, project);
        runAll();
        assertRanIn("a", id);
    }

    @ParameterizedTest
    @CsvSource({
        "mv a b; ln -s b a, a, b",
        "mkdir a/sub; mv a/.kanban a/file a/sub, a/sub, a/sub",
        "mv a b; mkdir a; touch a/other; mv b a/sub, a/sub, a/sub"
    })
    void aProjectIsFollowedPastALinkAndIntoItsOwnSubfolder(String change, String project, String real)
            throws Exception {
        long id = add(from("a", "pwd"));
        reopenAfter("touch a/file; " + change, project);
        assertEquals(folder.resolve(real).toString(), task(id).directory().orElseThrow());
    }

    @Test
    void aBackupFromAfterTheMoveIsRestoredAsItIs() throws Exception {
        add(from("a", "pwd"));
        reopenAfter("cp -a a b", "b");
        long id = add(from("b", "pwd").cwd(folder.resolve("a")));
        board.maintenance().backup(folder.resolve("saved.db"));
        board.close();
        Kanban.at(folder.resolve("b/.kanban")).restore(folder.resolve("saved.db"));
        reopenAfter(":", "b");
        assertEquals(folder + "/a", task(id).directory().orElseThrow());
    }

    @Test
    void aCopyCanBeToldToWorkInTheOriginal() throws Exception {
        reopenAfter("cp -a a b", "b");
        long id = add(from("b", "pwd").cwd(folder.resolve("a")));
        reopenAfter(":", "b");
        runAll();
        assertRanIn("a", id);
    }

    @Test
    void aBackupFromBeforeTheMoveFollowsToo() throws Exception {
        long id = add(from("a", "pwd"));
        board.maintenance().backup(folder.resolve("saved.db"));
        reopenAfter("cp -a a b", "b");
        board.close();
        Kanban.at(folder.resolve("b/.kanban")).restore(folder.resolve("saved.db"));
        reopenAfter(":", "b");
        board.lanes().resume("default");
        runAll();
        assertRanIn("b", id);
    }

    @Test
    void aCopyLeavesTheOriginalsRunningWorkersAlone() throws Exception {
        long id = add(from("a", "[ $KANBAN_ATTEMPT = 2 ] || { cd ..; " + UNTIL_RELEASED + "; }; pwd")
                .maxAttempts(2));
        Dispatcher original = start();
        long worker = awaitWorker(id);
        original.close();
        try {
            reopenAfter("cp -a a b", "b");
            runAll();
            assertRanIn("b", id);
            assertTrue(isAlive(worker));
        } finally {
            kill(worker);
        }
    }

    /** A worktree task that has committed once, has an uncommitted file, and is to run again. */
    private long reworkedTask(String repository) throws Exception {
        assumeProgram("git");
        sh("git init -q " + repository + "; cd " + repository + "; " + COMMIT);
        long id = add(from("a", COMMIT + " && echo >> kept && wc -l < kept && git rev-list --count HEAD")
                .cwd(folder.resolve(repository))
                .workspace("worktree"));
        runAll();
        board.tasks().forceRetry(List.of(id));
        return id;
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv a b", "cp -a a b", AS_RELEASE_1 + "mv a b", AS_RELEASE_1 + "cp -a a b"})
    void worktreesWorkAndLeaveTheOriginalAlone(String change) throws Exception {
        long id = reworkedTask("a");
        long stacked = add(from("a", "git rev-list --count HEAD")
                .workspace("worktree:task:" + id)
                .after(id));
        String original = "[ ! -e a ] || find a/.git a/.kanban/workspaces -type f -exec cksum {} + | sort";
        reopenAfter(change + "; (" + original + ") > before", "b");
        runAll();
        assertEquals(List.of("2\n3\n", "3\n"), List.of(log(id), log(stacked)));
        sh("cd b; git merge -q kanban-task-1; rm .kanban/workspaces/1/kept");
        new WorkspaceCollector(board, System.getenv()).collect(Duration.ZERO, false);
        assertEquals("1", sh("git -C b worktree list | wc -l"));
        assertEquals(sh("cat before"), sh(original));
    }

    @Test
    void aMovedWorktreeOfARepositoryElsewhereIsNotPruned() throws Exception {
        long id = reworkedTask("repository");
        reopenAfter("mv a b", "b");
        sh("git -C repository worktree prune");
        runAll();
        assertEquals("2\n3\n", log(id));
    }

    @Test
    void aCopiedWorktreeOfARepositoryElsewhereGetsItsOwnBranch() throws Exception {
        long id = reworkedTask("repository");
        reopenAfter("cp -a a b", "b");
        runAll();
        assertEquals("2\n3\n", log(id));
        assertEquals("2", sh("git -C a/.kanban/workspaces/1 rev-list --count HEAD"));
        assertEquals("kanban-task-1-2", sh("git -C b/.kanban/workspaces/1 symbolic-ref --short HEAD"));
    }

    @Test
    void aWorktreeThatLostItsLinkNeverCommitsToTheProjectAroundIt() throws Exception {
        long id = reworkedTask("a");
        sh("rm a/.kanban/workspaces/1/.git");
        runAll();
        assertEquals("1", sh("git -C a rev-list --count HEAD"));
        assertContains(task(id).lastError().orElseThrow(), "no longer a git worktree");
    }

    @Test
    void aWorktreeIsMadeAndRemovedWhereBareRepositoriesMustBeNamed() throws Exception {
        assumeProgram("git");
        sh("git init -q a; cd a; " + COMMIT + "; git config -f ../config safe.bareRepository explicit");
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("GIT_CONFIG_GLOBAL", folder.resolve("config").toString());
        long id = add(from("a", "true").workspace("worktree"));
        runAll(dispatcher().environment(environment));
        assertTrue(Files.exists(boardLocation().workspaces().resolve(id + "/.git")));
        new WorkspaceCollector(board, environment).collect(Duration.ZERO, false);
        assertFalse(Files.exists(boardLocation().workspaces().resolve(Path.of(Long.toString(id)))));
        assertEquals("", sh("git -C a branch --list 'kanban-*'"));
    }

    @Test
    void aBranchBelowTheTasksNameTakesThatName() throws Exception {
        assumeProgram("git");
        sh("git init -q a; cd a; " + COMMIT + "; git branch kanban-task-1/old");
        long id = add(from("a", "git symbolic-ref --short HEAD").workspace("worktree"));
        runAll();
        assertEquals("kanban-task-1-2\n", log(id));
    }
}
