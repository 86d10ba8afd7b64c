package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Overviews;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The server keeps copies of large batches. After each kind of change, they must say what the board itself says. */
class LargeBatchTest extends ServedTest {
    private static final int MANY = 2_000;
    private static final TaskQuery BATCH = TaskQuery.builder().batch("huge").build();

    private Board views;

    @BeforeEach
    void openViews() {
        views = BoardInternals.of(board).forViews();
    }

    private static NewTask.Builder step(String key) {
        return NewTask.titled(key).key(key).batch("huge").maxAttempts(1);
    }

    private ClaimRef claim(long id) {
        ClaimRef claim = board.claims().claimTask(id, ClaimRequest.any()).ref();
        clock.advance(Duration.ofMillis(100 + id));
        return claim;
    }

    private void agree(String fold) {
        assertEquals(answers(board, fold), answers(views, fold));
    }

    private static List<Object> answers(Board from, String fold) {
        Overviews overviews = BoardInternals.of(from).overviews();
        return List.of(
                overviews.timeline("huge", 0, 100),
                overviews.graph(BATCH, null),
                overviews.members(fold, Set.of(TaskStatus.READY, TaskStatus.FAILED), 3, 20),
                from.tasks().batch("huge"),
                from.tasks().count(BATCH),
                from.tasks().flow(1).subtasks(),
                from.tasks().why(1).message());
    }

    /** Task 1, the cells from 2, and a task after them all, whose id is returned. */
    private long createMatrix() {
        create(step("fetch"));
        NewTask.Builder publish = step("publish");
        board.tasks()
                .createAll(IntStream.range(0, MANY)
                        .mapToObj(i -> step("test[" + i + "]").after(1).build())
                        .toList())
                .forEach(cell -> publish.after(cell.id()));
        return create(publish);
    }

    @Test
    void aCopyOfAMatrixFollowsEveryChange() {
        createMatrix();
        String fold = "cells:2";
        board.tasks().edit(9, task -> task.notBefore(clock.instant().plusSeconds(60)));
        agree(fold);
        board.claims().complete(claim(1), "ok");
        board.claims().complete(claim(2), "ok");
        ClaimRef running = claim(900);
        agree(fold);
        clock.advance(Duration.ofSeconds(60));
        agree(fold);

        board.claims().fail(running, "broke");
        board.claims().block(claim(5), "which?");
        board.tasks().archive(List.of(2L));
        board.tasks().edit(MANY + 1, task -> task.batch("other"));
        create(step("late").after(1));
        agree(fold);

        board.tasks().cancelAll(BATCH);
        agree(fold);
        board.tasks().cancel(List.of(MANY + 1L));
        clock.advance(Duration.ofDays(2));
        board.maintenance().gc(Duration.ofDays(1));
        assertEquals(List.of(), views.tasks().batches().toList());
        assertEquals(board.tasks().count(BATCH), views.tasks().count(BATCH));
    }

    @Test
    void aCopyOfSubtasksFollowsTheirSpawnersRerun() {
        create(step("discover"));
        long gather = create(step("gather").after(1));
        ClaimRef spawner = claim(1);
        board.claims()
                .spawnAll(
                        spawner,
                        IntStream.range(0, MANY)
                                .mapToObj(i -> NewTask.titled("shard " + i).build())
                                .toList());
        board.claims().await(spawner, Wait.forSubtasks());
        String fold = "subtasks:1";
        agree(fold);
        board.claims().complete(claim(3), "ok");
        board.claims().block(claim(7), "which?");
        agree(fold);
        assertEquals(List.of(7L), get("tasks/" + gather + "/holders").ok().each("id"));

        board.tasks().cancel(List.of(1L));
        agree(fold);
        post("tasks/1/retry", "{'fresh': true}").ok();
        agree(fold);
    }

    @Test
    void aTaskAfterAMatrixNamesWhatHoldsItUpAndCountsItsParents() {
        long publish = createMatrix();
        String holders = "tasks/" + publish + "/holders";
        assertEquals(List.of(1L), get(holders).ok().each("id"));
        assertEquals(List.of(1_000L), get(holders).ok().each("holds"));
        assertEquals((long) MANY, get("/page/tasks/1").ok().get("child_count"));
        assertEquals(MANY - 50L, get("/page/tasks/1/waiting").ok().get("unchecked"));

        board.claims().complete(claim(1), "ok");
        ClaimRef running = claim(4);
        board.claims().block(claim(60), "which?");
        assertEquals(List.of(60L, 4L), get(holders).ok().each("id"));
        assertEquals(
                List.of((long) MANY),
                get("/page/columns?status=todo").ok().at("columns.todo.cards").each("parent_count"));
        assertEquals(
                50, get("/page/tasks/" + publish).ok().at("parents").each("id").size());
        assertTrue(get("/page/tasks/" + publish).ok().text("why.message").endsWith(" and 1990 more"));
        assertEquals(MANY, board.tasks().why(publish).waitingFor().size());

        board.claims().fail(running, "broke");
        assertEquals(List.of(4L), get(holders).ok().each("id"));
        assertEquals(
                board.tasks().why(publish).message(),
                get("/page/tasks/" + publish).ok().text("why.message"));
    }
}
