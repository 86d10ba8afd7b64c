package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.DiffOptions;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.TaskStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a new workspace gets, where it starts, and what becomes of the work in it. */
class WorkspaceSetupTest extends GitTestBase {
    @Test
    void oneLaneSettingGetsATitleSetUpVerifiedReviewedAndMerged() throws Exception {
        addSubmodule();
        git("echo secret > .env && echo deps > .gitignore && git add .gitignore && git commit -qm ignore");
        board.lanes()
                .set(
                        "agents",
                        lane -> lane.command(List.of("sh", "-c", "echo $WHO >> out; git add -A"))
                                .cwd(repository)
                                .workspace("worktree")
                                .copy(List.of(".env"))
                                .setup("echo once >> deps")
                                .commit(true)
                                .verify(
                                        "test -f lib/code -a -f .env -a \"$(cat deps)\" = once && git diff --quiet HEAD")
                                .review(true)
                                .env("WHO", "lane"));
        long id = add(NewTask.titled("Write out").lane("agents"));
        runAll();
        assertContains(log(id), "[kanban] setting up");
        board.tasks().edit(id, task -> task.env("WHO", "own"));
        board.tasks().requestChanges(id, "again");
        runAll();
        merge(id);
        runAll();

        assertStatus(id, TaskStatus.DONE);
        assertEquals("lane\nown", git("cat out; git log --all --format=%s -- .env"));
        assertEquals(Map.of(id, "removed"), collect());
    }

    @Test
    void aLanesVerificationLeavesCardsToTheirClaimers() {
        board.lanes()
                .set(
                        "default",
                        lane -> lane.verify("false")
                                .workspace("worktree")
                                .commit(true)
                                .review(true));
        long id = add(NewTask.titled("card"));
        board.claims()
                .complete(board.claims().claim(ClaimRequest.any()).orElseThrow().ref(), null);
        assertStatus(id, TaskStatus.REVIEW);
    }

    @Test
    void whatCannotBePreparedOrCommittedFailsWithItsCause() throws Exception {
        hook("pre-commit", "echo lint is red; exit 1");
        long setup = add(work("echo worked")
                .setup("[ $KANBAN_ATTEMPT = 2 ] || { echo no network; exit 4; }")
                .maxAttempts(2));
        long copy = add(work("true").copy(List.of("absent")));
        long commit = add(work("touch a"));
        long scratch = add(work("true").workspace("scratch"));
        runAll();

        String first = board.tasks().runs(setup).get(0).error().orElseThrow();
        assertTrue(
                first.startsWith("exit code 4: the set-up failed")
                        && first.contains("no network")
                        && !first.contains("worked"),
                first);
        assertStatus(setup, TaskStatus.DONE);
        assertContains(task(copy).lastError().orElseThrow(), "absent does not exist");
        assertContains(task(commit).lastError().orElseThrow(), "cannot commit the work");
        assertContains(task(commit).lastError().orElseThrow(), "lint is red");
        assertContains(task(scratch).lastError().orElseThrow(), "commit needs a worktree");
    }

    @Test
    void aWorkersOwnCompletionWaitsForTheCommit() throws Exception {
        long id = add(work("touch a; " + pause()));
        start();
        awaitLines("reached", 1);
        assertEquals(
                TaskStatus.RUNNING, board.claims().complete(claimOf(id), "ok").status());
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertEquals("a\nfile", git("git ls-tree --name-only kanban-task-" + id));
    }

    @Test
    void theLockOfAKilledGitDoesNotFailTheNextAttempt() {
        long id = add(work("touch a; [ $KANBAN_ATTEMPT = 2 ] || touch \"$(git rev-parse --git-path index.lock)\"")
                .maxAttempts(2));
        runAll();
        assertEquals(List.of("failed", "completed"), outcomes(id));
    }

    @Test
    void aDownstreamRetryWithdrawsTheApprovalOfADependant() {
        long parent = add(work("echo $KANBAN_ATTEMPT > a"));
        long child = inReview(work("cp a b").workspace("worktree:parents").after(parent))
                .get(0);
        merge(child);
        board.tasks().retry(List.of(parent), RetryOptions.none().downstream());
        runAll();
        assertEquals(List.of("completed", "completed"), outcomes(child));
    }

    @Test
    void uncommittedWorkIsNotedOnTheTaskAndOnItsDependant() {
        long parent = add(work("touch forgotten").commit(false).verify("true"));
        long child = add(work("true").workspace("worktree:parents").after(parent));
        runAll();

        assertContains(comments(parent), "uncommitted changes: forgotten");
        assertContains(comments(child), "Task " + parent + " has uncommitted changes");
    }

    @Test
    void aWorktreeStartsFromTheMergeOfItsParentsAndFollowsTheirRework() throws Exception {
        long a = add(work("echo a$KANBAN_ATTEMPT > a").workspace("worktree:parents"));
        long b = add(work("echo b > b"));
        long clash = add(work("echo other > b"));
        long plain = add(shell("true"));
        long conflicted =
                add(work("true").workspace("worktree:parents").after(b).after(clash));
        long child = inReview(work("cat a b > both")
                        .workspace("worktree:parents")
                        .after(a)
                        .after(b)
                        .after(plain))
                .get(0);
        assertContains(task(conflicted).lastError().orElseThrow(), "conflict in b");
        assertContains(diff(child, DiffOptions.defaults()), "+a1\n+b\n");

        board.tasks().forceRetry(List.of(a));
        runAll();
        assertContains(comments(child), "Task " + a + " was reworked");
        board.tasks().requestChanges(child, "use the new code");
        runAll();
        assertContains(diff(child, DiffOptions.defaults().stat(true)), "1 file changed");
        merge(child);
        runAll();
        assertEquals("a2\nb", git("cat both"));
    }

    @Test
    void anEditedWorkspaceAndAFreshRetryStartAnewAndKeepTheOldWork() throws Exception {
        git("git checkout -qb other && echo other > file && git commit -qam other && git checkout -q main");
        long id = add(work("head -1 file; ls; touch left").commit(false));
        runAll();
        board.tasks().edit(id, task -> task.workspace("worktree:other"));
        board.tasks().forceRetry(List.of(id));
        runAll();
        assertEquals("other\nfile\n", log(id));
        assertEquals("?? left", sh(Path.of(workspace(id) + ".old-1"), "git status --porcelain"));
        assertContains(comments(id), workspace(id) + ".old-1");

        board.tasks().retry(List.of(id), RetryOptions.none().force().fresh());
        runAll();
        assertEquals("other\nfile\n", log(id));
        board.tasks().edit(id, task -> task.workspace("scratch").shell("ls -A"));
        board.tasks().forceRetry(List.of(id));
        runAll();
        assertEquals("", log(id));
    }

    @Test
    void gcTakesWhatWasSquashedByHandAndKeepsWhatOnlyTheWorktreeHas() throws Exception {
        addSubmodule();
        long squashed = add(work("echo 21 >> file"));
        long locked = add(work("git worktree lock ."));
        long inSubmodule = add(
                work(
                        "cd lib && git checkout -qb side && git -c user.name=t -c user.email=t@example.org commit -qm x --allow-empty && git checkout -q -"));
        runAll();
        git("git merge -q --squash kanban-task-" + squashed
                + " && git commit -qm squash && echo later > file && git commit -qam later");

        assertEquals(
                Map.of(
                        squashed,
                        "removed",
                        locked,
                        "it is locked (git worktree lock)",
                        inSubmodule,
                        "a submodule has commits that are not pushed"),
                collect());
    }

    @Test
    void aDiffHasUncommittedWorkAndACommentHasItsLines() throws Exception {
        git("echo secret > .env");
        long id = inReview(work("echo round $KANBAN_ATTEMPT >> notes; sed -i s/^10$/ten/ file; ln -sf .env link")
                        .commit(false)
                        .copy(List.of(".env")))
                .get(0);
        String whole = diff(id, DiffOptions.defaults());
        assertTrue(whole.contains("+round 1") && whole.contains("+ten") && !whole.contains("secret"), whole);
        for (String bad : List.of("file", "file:0", "file:21", "absent:1", "../1.workspace:1", ".env:1", "link:1")) {
            assertThrows(
                    InvalidInputException.class, () -> board.reviews().requestChanges(id, "no", List.of(bad)), bad);
        }

        board.reviews().requestChanges(id, "Use digits.", List.of("file:10"));
        assertContains(
                comments(id),
                "Use digits.\n\nAt file:10:\n     7 | 7\n     8 | 8\n     9 | 9\n>   10 | ten\n    11 | 11\n");
        runAll();
        String since = diff(id, DiffOptions.defaults().sinceReview(true));
        assertTrue(since.contains(" round 1\n+round 2") && !since.contains("ten"), since);
        assertEquals("M file\n?? link\n?? notes", sh(workspace(id), "git status --porcelain"));
    }

    private void addSubmodule() throws Exception {
        sh(
                folder,
                "git init -q lib && cd lib && touch code && git add . && git -c user.name=t -c user.email=t@example.org commit -qm code");
        git("git -c protocol.file.allow=always submodule -q add ../lib lib && git commit -qm lib");
    }
}
