package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.ClaimRef;
import io.kanban.Comment;
import io.kanban.Event;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.fast.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nothing gets past its parents without force, and no move loses a result. */
abstract class GateContract extends BoardContract {
    @Test
    void blockingATaskDoesNotLetItPassAReview() {
        long design = create(NewTask.titled("design").review(true));
        long build = createAfter(design);
        long deploy = createAfter(build);
        finish(design);
        ClaimRef card = ClaimRef.withoutToken(build);
        claims.block(card, "why not");
        assertRefused("wrong_status", "its parents are open", () -> claims.complete(card, null));
        assertStatus(TaskStatus.TODO, deploy);
        tasks.approve(design);
        claims.complete(card, null);
        assertStatus(TaskStatus.READY, deploy);
    }

    @Test
    void aBlockedTaskDoesNotPassAParentThatFailed() {
        long parent = create("parent");
        long child = createAfter(parent);
        claims.block(ClaimRef.withoutToken(child), "why not");
        ruin(parent);
        assertRefused("wrong_status", "did not succeed", () -> claims.complete(ClaimRef.withoutToken(child), null));
        assertEquals(
                TaskStatus.DONE, claims.complete(ClaimRef.forced(child), null).status());
    }

    @Test
    void aStoredStatusNeverOverridesTheCountsOfParents() {
        long parent = create(NewTask.titled("parent").triage(true));
        long card = createAfter(parent);
        long job = create(command().after(parent));
        long due = createAfter(parent);
        Boards.storeOf(board).write(write -> {
            Sql.of(write).update("UPDATE tasks SET ready_at = 1 WHERE open_parents > 0");
            Sql.of(write).update("UPDATE tasks SET status = 'ready' WHERE id IN (?, ?)", card, job);
            write.eventBuffer().count("default", TaskStatus.TODO, -2);
            write.eventBuffer().count("default", TaskStatus.READY, 2);
            return true;
        });
        assertEquals(List.of(), claimAll());
        assertEquals(List.of(), dispatch(5));
        assertFalse(supervision.outlook(slots(1)).claimable());
        assertRefused("not_claimable", "waits for task " + parent, () -> claim(card));
        assertRefused("wrong_status", "its parents are open", () -> claims.complete(ClaimRef.withoutToken(due), null));
        assertReason("parents", job);
        assertEquals("damaged", board.maintenance().doctor().status());
        claims.complete(ClaimRef.forced(parent), null);
        assertEquals(List.of(card, due), claimAll());
    }

    @Test
    void aResultStaysWithItsRunThroughRetryReworkAndForce() {
        long id = create(NewTask.titled("work").review(true));
        claims.complete(claim(id).ref(), "first");
        tasks.requestChanges(id, "again");
        claims.complete(claim(id).ref(), "second");
        tasks.approve(id);
        assertEquals(Optional.empty(), tasks.forceRetry(List.of(id)).get(0).result());
        claims.release(claim(id).ref());
        claims.complete(claim(id).ref(), "fourth");
        assertEquals(List.of("first", "second", "", "fourth"), results(id));
        claims.complete(ClaimRef.forced(id), "overruled");
        assertEquals(List.of("first", "second", "", "fourth"), results(id));
        Event retried = board.events()
                .ofTask(id, 0)
                .filter(event -> event.kind().equals("retried"))
                .findAny()
                .orElseThrow();
        assertEquals("second", retried.data().get("earlier_result"));
        assertEquals(2L, retried.data().get("earlier_run"));
    }

    @Test
    void aResultThatNoRunGaveIsKeptAsAComment() {
        long id = create("card");
        claims.complete(ClaimRef.withoutToken(id), "by hand");
        tasks.forceRetry(List.of(id));
        assertEquals(
                List.of("Earlier result:\nby hand"),
                tasks.comments(id).stream().map(Comment::text).toList());
    }

    @Test
    void largeEarlierResultsAreReadWholeAndInOrder() {
        long id = create("work");
        List<String> given = new ArrayList<>(List.of("a".repeat(1 << 20), "short"));
        IntStream.range(0, 40).forEach(i -> given.add(i + "é".repeat(17_000)));
        for (String result : given) {
            claims.complete(claim(id).ref(), result);
            tasks.forceRetry(List.of(id));
        }
        assertEquals(given, results(id));
        List<Event> events = board.events().since(0).toList();
        assertEquals(1 + 3 * given.size(), events.size());
        assertEquals(
                given,
                events.stream()
                        .map(event -> event.data().get("earlier_result"))
                        .filter(Objects::nonNull)
                        .toList());
    }

    private List<String> results(long id) {
        return tasks.runs(id).stream().map(run -> run.result().orElse("")).toList();
    }
}
