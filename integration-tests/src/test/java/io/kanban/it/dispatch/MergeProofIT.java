package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Approval;
import io.kanban.Kanban;
import io.kanban.Merge;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.it.storage.Proof;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Stand-in agents work on one repository while a person commits to it, and dispatchers and merges are killed. Short by
 * default. With {@code -Dproof=long} it has 20 agents and 200 tasks, on each database.
 */
@Tag("extended")
class MergeProofIT extends DispatchTestBase {
    private static final int AGENTS = LONG ? 20 : 4;
    private static final int TASKS = LONG ? 200 : 8;

    /** Two tasks that take the same seat are each green, and fail together. It checks the commit that it is given. */
    private static final String CHECK = """
            ! git grep -q '^<<<<<<<' "$1" -- lists && [ -z "$(git grep -h . "$1" -- seats | sort | uniq -d)" ]""";

    /** Every task adds a file. One in four also appends to a shared list, which conflicts, and another takes a seat. */
    private static final String AGENT = """
            git reset -q --hard && git clean -qfd && { git merge -q main || sed -i '/^[<=>]\\{7\\}/d' lists/*; } || exit 1
            mkdir -p tasks lists seats
            group=$((KANBAN_TASK / 4 % GROUPS_OF_TASKS))
            echo done > tasks/$KANBAN_TASK
            case $((KANBAN_TASK % 4)) in
              0) grep -qsx $KANBAN_TASK lists/$group || echo $KANBAN_TASK >> lists/$group ;;
              1) rm -f seats/$KANBAN_TASK; seat=1
                 while grep -qrx "$group $seat" seats; do seat=$((seat + 1)); done
                 echo "$group $seat" > seats/$KANBAN_TASK ;;
            esac""";

    private final Random random = new Random(Long.getLong("proof.seed", 1));
    private Map<String, String> variables = Map.of();
    private Path repository;

    @Test
    void onAFileBoard() throws IOException {
        prove();
    }

    @Test
    @EnabledIfSystemProperty(named = "proof", matches = "long")
    void onPostgres() throws IOException {
        String url = PostgresCluster.shared().newBoardUrl();
        variables = Map.of(
                "KANBAN_BOARD",
                url,
                "KANBAN_STATE_DIR",
                sandbox.dir().resolve("state").toString());
        board.close();
        board = Kanban.at(url).environment(variables).openOrCreate();
        prove();
    }

    private void prove() throws IOException {
        Programs.require("git");
        repository = Files.createDirectory(sandbox.dir().resolve("repository"));
        git("git init -q -b main . && git config user.name t && git config user.email t@example.org && touch diary"
                + " && git add . && git commit -qm first");
        board.lanes()
                .set(
                        "default",
                        lane -> lane.command(List.of("sh", "-c", AGENT))
                                .cwd(repository)
                                .env("GROUPS_OF_TASKS", LONG ? "10" : "1")
                                .workspace("worktree")
                                .commit(true)
                                .verify("set -- HEAD; " + CHECK)
                                .review(true)
                                .maxAttempts(100)
                                .backoff(Duration.ZERO));
        board.tasks()
                .createAll(Collections.nCopies(TASKS, NewTask.titled("work").build()));

        int kills = 0;
        Background dispatcher = startDispatcher();
        // These all start from the first commit, so some are certain to conflict.
        eventually().until(() -> count(TaskStatus.REVIEW) >= 2L * AGENTS);
        while (count(TaskStatus.DONE) < TASKS) {
            long next = Math.min(TASKS, count(TaskStatus.DONE) + 2 + random.nextInt(5));
            eventually().until(() -> review() && count(TaskStatus.DONE) >= next);
            // The commit may meet the merge's lock, as a real one would.
            sandbox.shell("echo line >> diary && git commit -qm diary diary || git checkout -q diary")
                    .in(repository)
                    .run();
            awaitSomeStepOfAMerge();
            kill(dispatcher, kills++ % 3 != 0);
            dispatcher = startDispatcher();
        }

        assertLandedOnceAndAlwaysGreen();
        Map<String, Integer> outcomes = new TreeMap<>();
        LongStream.rangeClosed(1, TASKS)
                .forEach(id -> outcomes(id).forEach(outcome -> outcomes.merge(outcome, 1, Integer::sum)));
        assertEquals(TASKS, outcomes.get("merged"));
        assertTrue(outcomes.containsKey("sent_back"), outcomes::toString);
        Proof.report(TASKS + " tasks, " + AGENTS + " agents and " + kills + " kills: " + outcomes);
    }

    private void assertLandedOnceAndAlwaysGreen() {
        List<Long> landed =
                git("git log --first-parent --format=%B main | sed -n 's/^Task //p' | sort -n").lines().stream()
                        .map(Long::valueOf)
                        .toList();
        assertEquals(LongStream.rangeClosed(1, TASKS).boxed().toList(), landed);
        assertEquals(
                List.of(TASKS + "", TASKS / 4 + "", TASKS / 4 + ""),
                git("ls tasks | wc -l; cat lists/* | wc -l; ls seats | wc -l").lines());
        // The reflog has every commit that main has pointed to.
        assertEquals(
                "",
                git("check() { " + CHECK + "; }; for c in $(git rev-list -g main); do check $c || echo $c; done")
                        .text());
        assertEquals(
                "",
                git("git status --porcelain -- . ':!diary'; find .git -maxdepth 3 -name '*.lock' ! -name kanban.lock ! -path '*worktrees*' ! -name 'kanban-task*'")
                        .text());
        assertEquals(
                "",
                git("git rev-list -g main | sort -u > ../seen; git rev-list --first-parent main | sort | diff - ../seen")
                        .text());
    }

    /** Approves what is in review. No task may have failed or be blocked. */
    private boolean review() {
        assertEquals(0, count(TaskStatus.FAILED));
        for (long id : ids(TaskStatus.REVIEW)) {
            board.reviews().approve(List.of(id), Approval.withMerge().squash(id % 3 == 0));
        }
        assertEquals(
                List.of(),
                ids(TaskStatus.BLOCKED).stream()
                        .map(id -> board.tasks().why(id).message())
                        .toList());
        return true;
    }

    /** Waits until the log of a merge shows that a step, chosen at random, has begun. */
    private void awaitSomeStepOfAMerge() {
        String note = List.of("merging", "committing", "verifying", "moving", "moving")
                .get(random.nextInt(5));
        eventually().pollInterval(Duration.ofMillis(2)).until(() -> {
            List<Merge> queue = board.reviews().queue();
            if (queue.stream().noneMatch(merge -> merge.state().equals("merging"))) {
                return review() && count(TaskStatus.DONE) == TASKS;
            }
            return queue.stream()
                    .filter(merge -> merge.state().equals("merging"))
                    .anyMatch(merge -> hasLogged(merge.taskId(), note));
        });
    }

    private boolean hasLogged(long id, String note) {
        List<Run> runs = runs(id);
        return board.tasks()
                .log(runs.get(runs.size() - 1))
                .tail(100, 8_192)
                .orElse("")
                .contains("[kanban] " + note);
    }

    /** Kills the dispatcher alone, or with every keeper, agent and git that it has started. */
    private static void kill(Background dispatcher, boolean withDescendants) {
        List<ProcessHandle> descendants = withDescendants
                ? ProcessHandle.of(dispatcher.pid()).orElseThrow().descendants().toList()
                : List.of();
        ProcessHandle.of(dispatcher.pid()).ifPresent(ProcessHandle::destroyForcibly);
        descendants.forEach(ProcessHandle::destroyForcibly);
        dispatcher.finish();
    }

    private Background startDispatcher() {
        Command command = sandbox.kanban("dispatch", "--workers=" + AGENTS, "--crash-grace=0");
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            command = command.env(variable.getKey(), variable.getValue());
        }
        return command.start().awaitOutput("dispatching");
    }

    private List<Long> ids(TaskStatus status) {
        return board.tasks()
                .list(TaskQuery.builder().status(status).build())
                .map(Task::id)
                .toList();
    }

    private long count(TaskStatus status) {
        return board.stats().counts().get(status);
    }

    private Result git(String script) {
        return sandbox.shell(script).in(repository).ok();
    }
}
