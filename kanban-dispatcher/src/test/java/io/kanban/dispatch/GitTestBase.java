package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Approval;
import io.kanban.Comment;
import io.kanban.DiffOptions;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.workspace.WorkspaceCollector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A throw-away repository with a checkout of main, and tasks that work in worktrees of it. */
abstract class GitTestBase extends DispatcherTestBase {
    Path repository;

    @BeforeEach
    final void createRepository() throws Exception {
        assumeProgram("git");
        repository = Files.createDirectory(folder.resolve("the repo"));
        git("git init -q -b main . && git config user.name t && git config user.email t@example.org"
                + " && git config commit.gpgsign false && seq 20 > file && git add . && git commit -qm first");
    }

    /** A task whose changes are committed for it. */
    NewTask.Builder work(String text) {
        return shell(text).cwd(repository).workspace("worktree").commit(true);
    }

    /** Runs the tasks until each is in review. */
    List<Long> inReview(NewTask.Builder... tasks) {
        List<Long> ids = Stream.of(tasks).map(task -> add(task.review(true))).toList();
        runAll();
        ids.forEach(id -> assertStatus(id, TaskStatus.REVIEW));
        return ids;
    }

    void merge(Long... ids) {
        board.reviews().approve(List.of(ids), Approval.withMerge());
    }

    void assertStatus(long id, TaskStatus status) {
        assertEquals(
                status,
                task(id).status(),
                () -> id + ": " + task(id).lastError().orElse("no error"));
    }

    Path workspace(long id) {
        return Path.of(board.reviews().workspace(id).orElseThrow().path());
    }

    String comments(long id) {
        return board.tasks().comments(id).stream().map(Comment::text).collect(Collectors.joining("\n"));
    }

    String diff(long id, DiffOptions options) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        board.reviews().diff(id, options, out);
        return out.toString(StandardCharsets.UTF_8);
    }

    /** What gc would do, which must be what it then does. A workspace that goes has the verdict "removed". */
    Map<Long, String> collect() throws Exception {
        Map<Long, String> forecast = collect(true);
        assertEquals(forecast, collect(false));
        return forecast;
    }

    private Map<Long, String> collect(boolean dryRun) throws Exception {
        return new WorkspaceCollector(board, System.getenv())
                .collect(Duration.ZERO, dryRun).stream()
                        .collect(Collectors.toMap(
                                WorkspaceCollector.Verdict::taskId,
                                one -> Objects.requireNonNullElse(one.keptBecause(), "removed")));
    }

    void hook(String name, String text) throws IOException {
        Path hook = Files.createDirectories(repository.resolve(".git/hooks")).resolve(name);
        assertTrue(Files.writeString(hook, "#!/bin/sh\n" + text + "\n").toFile().setExecutable(true));
    }

    /** Shell text that says that it has been reached, and then waits until the test calls {@link #release}. */
    String pause() {
        return "(cd '" + folder + "' && echo $$ >> reached && " + UNTIL_RELEASED + ")";
    }

    String git(String text) throws Exception {
        return sh(repository, text);
    }

    static String sh(Path directory, String text) throws Exception {
        Process process = new ProcessBuilder("sh", "-c", text)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
        return output.strip();
    }
}
