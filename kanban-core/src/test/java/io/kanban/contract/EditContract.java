package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Completion;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Edits that meet other edits, and references and queries that could mean more than was meant. */
public abstract class EditContract extends BoardContract {
    @Test
    void aVerdictOrAnAnswerAppliesOnlyToTheVersionThatWasRead() {
        long id = create(NewTask.titled("t").review(true));
        long asked = claims.block(claims.claimTask(id, ClaimRequest.any()).ref(), "First?")
                .version();
        tasks.unblock(List.of(id), "Yes");
        long askedAgain = claims.block(claims.claimTask(id, ClaimRequest.any()).ref(), "Second?")
                .version();

        Board stale = board.ifVersion(id, asked).actingAs("late");
        assertRefused("stale_version", "version", () -> stale.tasks().unblock(List.of(id), "To the first"));
        assertRefused("stale_version", "version", () -> stale.tasks().cancel(List.of(id)));
        assertRefused("stale_version", "version", () -> stale.claims().complete(ClaimRef.forced(id), null));
        assertEquals(1, tasks.comments(id).size());

        board.ifVersion(id, askedAgain).tasks().unblock(List.of(id), "To the second");
        long finished = claims.complete(claims.claimTask(id, ClaimRequest.any()).ref(), null)
                .version();
        assertRefused("stale_version", "version", () -> stale.tasks().approve(id));
        assertRefused("stale_version", "version", () -> stale.tasks().requestChanges(id, "No"));
        assertEquals(
                TaskStatus.DONE,
                board.ifVersion(id, finished).tasks().approve(id).status());
    }

    @Test
    void anEditThatIsOvertakenOnItsOwnFieldRunsAgain() {
        long id = create("t");
        AtomicInteger calls = new AtomicInteger();
        Task edited = tasks.edit(id, draft -> {
            if (calls.incrementAndGet() == 1) {
                tasks.edit(id, other -> other.label("first").env("A", "1"));
            }
            draft.label("second").env("B", "2");
        });
        assertEquals(List.of("first", "second"), edited.labels());
        assertEquals(Map.of("A", "1", "B", "2"), edited.env());
        assertEquals(Map.of(), tasks.edit(id, NewTask.Builder::noEnv).env());
    }

    @Test
    void anEditChangesTheKindOfADependencyByIdOrByKey() {
        long one = create("one");
        long two = create(NewTask.titled("two").key("two"));
        long child = create(NewTask.titled("t").after(one).afterAny(one).after(two));
        assertEquals(List.of(one, two), tasks.get(child).after());

        Task edited = tasks.edit(child, draft -> draft.afterAny(one).afterAny("two"));
        assertEquals(List.of(List.of(), List.of(one, two)), List.of(edited.after(), edited.afterAny()));
    }

    @Test
    void aTaskCannotNameItself() {
        assertRefused("no_task", "no task 1", () -> createAfter(1));
        assertRefused(
                "invalid_input", "its own task", () -> create(command().key("k").workspace("worktree:task:k")));
        long id = create(command());
        assertRefused(
                "invalid_input", "its own task", () -> tasks.edit(id, draft -> draft.workspace("worktree:task:" + id)));
    }

    @Test
    void noIdsMatchNoTask() {
        create("t");
        TaskQuery none = TaskQuery.builder().ids(List.of()).build();
        assertEquals(List.of(), ids(none.toBuilder()));
        assertEquals(0L, tasks.count(none).get(TaskStatus.READY));
        assertEquals(List.of(), board.maintenance().search("t", none));
        assertTrue(tasks.await(none, Duration.ZERO).allDone());
    }

    @Test
    void tasksCannotBeAwaitedByStatus() {
        assertRefused(
                "invalid_input",
                "by status",
                () -> tasks.await(TaskQuery.builder().status(TaskStatus.READY).build(), Duration.ZERO));
    }

    @Test
    void aTaskUnderReviewCreatesNoSuccessors() {
        Claim claim = claim(create(NewTask.titled("t").review(true)));
        Completion completion = Completion.of(claim.ref())
                .withSuccessors(List.of(NewTask.titled("publish").build()));
        assertRefused("unreviewed", "still to be reviewed", () -> claims.complete(completion));
        assertEquals(List.of(claim.task().id()), ids(TaskQuery.builder().status(TaskStatus.RUNNING)));
        assertEquals(List.of(), claimAll());
    }
}
