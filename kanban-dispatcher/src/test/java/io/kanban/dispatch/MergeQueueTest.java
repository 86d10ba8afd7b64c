package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Approval;
import io.kanban.ConflictException;
import io.kanban.DiffOptions;
import io.kanban.Merge;
import io.kanban.NotFoundException;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergeQueueTest extends GitTestBase {
    @Test
    void mergesGoInTheOrderOfApprovalAndChildrenStartAfterThem() throws Exception {
        List<Long> ids = inReview(
                work("echo a > a; echo result > $KANBAN_RESULT_FILE").title("Add a"),
                work("echo b > b").title("Add b"));
        long child = add(work("cat a b").after(ids.get(0)).after(ids.get(1)));
        merge(ids.get(1), ids.get(0));
        sh(workspace(ids.get(0)), "touch late && git add . && git commit -qm late");
        git("echo mine >> file && git add file && touch untracked");

        assertEquals(List.of(ids.get(1)), board.tasks().why(ids.get(0)).waitingFor());
        assertStatus(child, TaskStatus.TODO);
        runAll();

        assertEquals("a\nb\n[kanban] committing\n", log(child));
        assertEquals(
                "Merge branch 'kanban-task-1': Add a\nMerge branch 'kanban-task-2': Add b\nfirst",
                git("git log --first-parent --format=%s"));
        assertEquals("M  file\n?? untracked", git("test -f a && test ! -e late && git status --porcelain"));
        assertEquals(List.of("completed", "merged"), outcomes(ids.get(0)));
        assertEquals("result", task(ids.get(0)).result().orElseThrow().strip());
        Merge merge = board.reviews().merge(ids.get(0)).orElseThrow();
        assertEquals(
                List.of("merged", git("git rev-parse main")),
                List.of(merge.state(), merge.landed().orElseThrow()));
        assertEquals(List.of(), board.reviews().queue());
        assertContains(diff(ids.get(0), DiffOptions.defaults().stat(true)), "2 files changed");
        assertFalse(git("git worktree list").contains(".merge"));
    }

    @Test
    void twoGreenBranchesThatFailTogetherDoNotBothLand() throws Exception {
        String check = "if [ -e a ] && [ -e b ]; then echo a and b clash; exit 3; fi";
        List<Long> ids = inReview(work("touch a").verify(check), work("touch b").verify(check));
        merge(ids.get(0), ids.get(1));
        runAll();

        long second = ids.get(1);
        assertEquals("a\nfile", git("git ls-tree --name-only main"));
        assertEquals(List.of("completed", "sent_back", "completed"), outcomes(second));
        assertContains(
                board.tasks().context(second).earlierRuns().get(1).error().orElseThrow(), "exit code 3\na and b clash");
        assertStatus(second, TaskStatus.REVIEW);
        assertEquals(0, task(second).attempts());
    }

    @Test
    void aConflictGoesBackToTheWorkerAndThenToReview() throws Exception {
        long id = inReview(work("[ $KANBAN_ATTEMPT = 1 ] || git merge main; echo attempt $KANBAN_ATTEMPT > file"))
                .get(0);
        git("echo theirs > file && touch other && git add . && git commit -qm theirs");
        merge(id);
        runAll();

        assertContains(board.tasks().runs(id).get(1).error().orElseThrow(), "conflicts with main in:\nfile\n");
        assertEquals("sent_back", board.reviews().merge(id).orElseThrow().state());
        assertFalse(diff(id, DiffOptions.defaults()).contains("other"));
        String sinceReview = diff(id, DiffOptions.defaults().sinceReview(true));
        assertTrue(sinceReview.contains("+attempt 3") && !sinceReview.contains("a/other"), sinceReview);
        merge(id);
        runAll();
        assertEquals("attempt 3", git("cat file; git status --porcelain"));
    }

    @Test
    void aPersonsCommitDuringTheCheckIsMergedWithAndCheckedAgain() throws Exception {
        long id = inReview(work("touch a").verify("[ -n \"$KANBAN_TOKEN\" ] || " + pause()))
                .get(0);
        merge(id);
        start();
        awaitLines("reached", 1);
        assertEquals("merging", board.tasks().why(id).reason());
        assertThrows(ConflictException.class, () -> board.tasks().requestChanges(id, "too late"));
        git("touch mine && git add . && git commit -qm mine");
        release();
        awaitStatus(id, TaskStatus.DONE);

        assertEquals(List.of("completed", "released", "merged"), outcomes(id));
        assertEquals(2, awaitLines("reached", 2).size());
        assertEquals("mine", git("git log -1 --format=%s main^; git status --porcelain"));
    }

    @Test
    void uncommittedWorkInTheWayBlocksTheMergeUntilItIsMoved() throws Exception {
        List<Long> ids = inReview(work("echo 21 >> file"), work("echo theirs > secret"), work("touch free"));
        git("echo mine >> file && echo mine > secret && echo secret >> .git/info/exclude");
        merge(ids.toArray(Long[]::new));
        runAll();

        assertContains(task(ids.get(0)).lastError().orElseThrow(), "would touch uncommitted work in " + repository);
        assertContains(task(ids.get(1)).lastError().orElseThrow(), "would overwrite uncommitted files");
        assertEquals("blocked", board.reviews().merge(ids.get(0)).orElseThrow().state());
        assertStatus(ids.get(2), TaskStatus.DONE);
        assertEquals("mine\nmine\n M file", git("tail -qn1 file secret; git status --porcelain; git stash list"));

        git("git checkout -q file");
        board.tasks().unblock(List.of(ids.get(0)), null);
        board.tasks().requestChanges(ids.get(1), "use another name");
        runAll();
        assertEquals(List.of("completed", "blocked", "merged"), outcomes(ids.get(0)));
        assertEquals(List.of("completed", "blocked", "completed"), outcomes(ids.get(1)));
    }

    @Test
    void aBareRepositoryTakesASquashIntoANamedBranchAndGcThenRemovesTheWorktree() throws Exception {
        git("git branch release && git clone -q --bare . ../bare.git");
        Path bare = folder.resolve("bare.git");
        long id = inReview(work("touch a b").title("Add two").cwd(bare)).get(0);
        assertThrows(
                NotFoundException.class,
                () -> board.reviews().approve(List.of(id), Approval.withMerge().into("main~0")));
        board.reviews()
                .approve(
                        List.of(id),
                        Approval.withMerge().squash(true).into("release").comment("good"));
        runAll();

        assertEquals("Add two\nfirst\nfirst", sh(bare, "git log --format=%s release; git log --format=%s main"));
        assertEquals("good", comments(id));
        assertEquals(Map.of(id, "removed"), collect());
        assertEquals(
                List.of(".lock"), List.of(boardLocation().workspaces().toFile().list()));
    }

    @Test
    void theRepositorysHooksRunAndCanRefuse() throws Exception {
        List<Long> ids = inReview(work("touch a"), work("touch forbidden"));
        for (String name : List.of("commit-msg", "post-merge")) {
            hook(name, "echo " + name + " $(basename \"$PWD\") >> '" + folder + "/hooks'");
        }
        hook("pre-merge-commit", "[ ! -e forbidden ] || { echo not allowed; exit 1; }");
        merge(ids.get(0), ids.get(1));
        runAll();

        assertEquals(List.of("commit-msg 1.merge", "post-merge the repo"), awaitLines("hooks", 2));
        assertContains(board.tasks().runs(ids.get(1)).get(1).error().orElseThrow(), "not allowed");
        assertEquals("a\nfile", git("ls"));
    }

    @Test
    void theNextDispatcherTakesTheVerdictOfARunningCheck() throws Exception {
        long id = inReview(work("touch a").verify("[ -n \"$KANBAN_TOKEN\" ] || " + pause()))
                .get(0);
        merge(id);
        Dispatcher first = start();
        awaitLines("reached", 1);
        first.close();
        release();
        runAll();

        assertEquals(List.of("completed", "merged"), outcomes(id));
        assertEquals(1, awaitLines("reached", 1).size());
    }

    /** The hook stops the landing with the branch locked, or just after it has moved and before the files have. */
    @ParameterizedTest
    @ValueSource(strings = {"prepared", "committed"})
    void aLandingThatIsKilledHalfWayLandsOnceWithAWholeCheckout(String moment) throws Exception {
        git("touch gone && git add . && git commit -qm second");
        long id = inReview(work("echo new > added; echo 21 >> file; rm gone")).get(0);
        hook(
                "reference-transaction",
                "if [ $1 = " + moment + " ] && grep -q refs/heads/main; then " + pause() + "; fi");
        board.reviews().approve(List.of(id), Approval.withMerge().squash(true));
        killLanding(id);
        runAll();

        assertStatus(id, TaskStatus.DONE);
        assertEquals("3\nadded\nfile\n21", git("git rev-list --count main; ls; tail -1 file; git status --porcelain"));
        assertEquals("", git("find .git -name index.lock -o -name main.lock -o -name 'kanban-index*'"));
    }

    @Test
    void aFileThatAKillCutShortIsCompletedAndAPersonsEditIsNot() throws Exception {
        git("mkdir -p dir/sub && touch dir/sub/x && echo old > edited && git add . && git commit -qm second");
        git("echo 'added text eol=crlf' > .git/info/attributes");
        long id = inReview(work("seq 9 > added; seq 50 90 > file; echo new > edited; rm -r dir; echo now > dir"))
                .get(0);
        hook("reference-transaction", "if [ $1 = committed ] && grep -q refs/heads/main; then " + pause() + "; fi");
        merge(id);
        killLanding(id);
        git("printf '1\\r\\n2' > added; printf '50\\n5' > file; echo mine > edited");
        runAll();

        assertStatus(id, TaskStatus.DONE);
        assertEquals("now\nmine\n M edited", git("cat dir edited; git status --porcelain"));
    }

    @Test
    void filesThatCannotBeWrittenBlockTheTaskUntilTheyCan() throws Exception {
        long id = inReview(work("echo new > added")).get(0);
        git("echo 'added filter=broken' > .git/info/attributes && git config filter.broken.required true"
                + " && git config filter.broken.clean cat && git config filter.broken.smudge 'test ! -e broken && cat'"
                + " && touch broken");
        merge(id);
        runAll();
        assertContains(task(id).lastError().orElseThrow(), "the branch has the work, but git cannot write");

        git("rm broken");
        board.tasks().unblock(List.of(id), null);
        runAll();
        assertEquals(List.of("completed", "blocked", "merged"), outcomes(id));
        assertEquals("new\n3", git("cat added; git rev-list --count main; git status --porcelain"));
    }

    @Test
    void nothingThatGitIgnoresIsReplaced() throws Exception {
        long id = inReview(work("mkdir parent; touch link folder parent/x")).get(0);
        git("ln -s file link; mkdir folder; touch folder/mine parent; printf 'link\\nfolder\\nparent' > .gitignore");
        merge(id);
        runAll();

        assertContains(task(id).lastError().orElseThrow(), ": folder/mine, link, parent. Move them away");
    }

    @Test
    void workDoesNotLandWithABaseWhoseApprovalWasWithdrawn() throws Exception {
        long base = inReview(work("touch a")).get(0);
        long stacked =
                inReview(work("touch b").workspace("worktree:task:" + base)).get(0);
        merge(base, stacked);
        board.tasks().requestChanges(base, "on second thoughts");
        runAll();
        assertEquals("file", git("ls"));
        assertContains(task(stacked).lastError().orElseThrow(), "task " + base + ", which is no longer approved");

        merge(base, stacked);
        runAll();
        assertEquals("a\nb\nfile", git("ls"));
    }

    @Test
    void theLocksOfAForgottenLandingDoNotStopTheNextMerge() throws Exception {
        List<Long> ids = inReview(work("touch a"), work("touch b"));
        hook("reference-transaction", "if [ $1 = prepared ] && grep -q refs/heads/main; then " + pause() + "; fi");
        merge(ids.get(0));
        killLanding(ids.get(0));
        board.tasks().cancel(ids.subList(0, 1));
        BoardInternals.of(board)
                .supervision()
                .pass(
                        List.of(AttemptEnd.of(run(ids.get(0)).id(), AttemptEnd.Kind.CRASHED, null)),
                        new DispatchRequest(List.of(), null, 0, Set.of()));
        merge(ids.get(1));
        runAll();

        assertStatus(ids.get(1), TaskStatus.DONE);
        assertEquals("b\nfile", git("ls; git status --porcelain"));
    }

    @Test
    void aCancelledMergeLandsNothingAndItsApprovalIsGone() throws Exception {
        long id = inReview(work("touch a").verify("[ -n \"$KANBAN_TOKEN\" ] || " + pause()))
                .get(0);
        merge(id);
        start();
        awaitLines("reached", 1);
        board.tasks().cancel(List.of(id));
        board.tasks().retry(List.of(id));
        awaitStatus(id, TaskStatus.REVIEW);

        assertEquals(List.of("completed", "cancelled", "completed"), outcomes(id));
        assertEquals("withdrawn", board.reviews().merge(id).orElseThrow().state());
        assertEquals("first", git("git log --format=%s main"));
    }

    @Test
    void whatCannotBeMergedIsRefusedAtApproval() throws Exception {
        git("git tag v1");
        List<Long> ids = inReview(
                shell("true"),
                work("touch a").commit(false),
                work("touch a").workspace("worktree:v1"),
                work("touch a"));
        long stacked = inReview(work("touch b").workspace("worktree:task:" + ids.get(3)))
                .get(0);
        Map<Long, String> codes = Map.of(
                ids.get(0),
                "no_worktree",
                ids.get(1),
                "uncommitted",
                ids.get(2),
                "no_target",
                stacked,
                "base_not_done");

        codes.forEach((id, code) -> assertEquals(
                code,
                assertThrows(ConflictException.class, () -> merge(id, ids.get(3)))
                        .code()));
        assertStatus(ids.get(3), TaskStatus.REVIEW);
    }

    /** Starts a dispatcher, and once a hook has paused the landing, ends it and kills everything that it started. */
    private void killLanding(long id) throws IOException {
        Dispatcher first = start();
        awaitLines("reached", 1);
        first.close();
        ProcessHandle keeper = ProcessHandle.of(phase(id).keeper().pid()).orElseThrow();
        Stream.concat(Stream.of(keeper), keeper.descendants())
                .map(ProcessHandle::pid)
                .toList()
                .forEach(DispatcherTestBase::kill);
        release();
    }
}
