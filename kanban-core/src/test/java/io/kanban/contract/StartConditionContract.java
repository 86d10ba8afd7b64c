package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Explanation;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.engine.admission.StartCondition;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.rules.ExitRules;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.merge.MergeDao;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Claims, the forecast and {@code why} agree on every start condition. A new one does not compile without a case. */
abstract class StartConditionContract extends BoardContract {
    /**
     * A ready task that fails one condition.
     *
     * @param passes whether waiting is enough, so that a claimer has reason to stay
     * @param remedy makes the task meet the condition
     */
    private record Case(long id, String reason, boolean passes, Runnable remedy) {}

    @ParameterizedTest
    @EnumSource(value = StartCondition.class, mode = EnumSource.Mode.EXCLUDE, names = "CLAIMER_CAN_VERIFY")
    void aDispatcherStartsATaskExactlyWhenWhySeesNoObstacle(StartCondition condition) {
        Case held = failing(condition, true);
        Explanation why = tasks.why(held.id());
        assertEquals(held.reason(), why.reason(), why.message());
        Supervision.Outlook outlook = supervision.outlook(slots(1));
        assertFalse(outlook.claimable());
        assertEquals(held.passes(), outlook.pending());
        assertEquals(
                condition.name().matches(".*(COOLING|PAUSE_OVER|RATE_LEFT)"),
                why.until().isPresent());
        why.until().ifPresent(until -> assertEquals(Optional.of(until), outlook.nextChange()));
        assertEquals(List.of(), dispatch(5));
        assertEquals(held.passes(), supervision.outlook(slots(1)).pending(), "after a claim has passed it over");

        held.remedy().run();
        assertReason("no_dispatcher", held.id());
        assertTrue(supervision.outlook(slots(1)).claimable());
        assertEquals(held.id(), dispatch(1).get(0).task().id());
    }

    @ParameterizedTest
    @EnumSource(
            value = StartCondition.class,
            mode = EnumSource.Mode.EXCLUDE,
            names = {"WORKSPACE_ON_THIS_HOST", "MERGE_TURN"})
    void soDoesAClaimWithOrWithoutAnId(StartCondition condition) {
        Case held = failing(condition, false);
        Explanation why = tasks.why(held.id());
        assertEquals(held.reason(), why.reason(), why.message());
        Supervision.Outlook outlook = outlookForAWorker();
        assertFalse(outlook.claimable());
        assertEquals(held.passes(), outlook.pending());
        why.until().ifPresent(until -> assertEquals(Optional.of(until), outlook.nextChange()));
        assertEquals(List.of(), claimAll());
        String refusal = condition == StartCondition.CLAIMER_CAN_VERIFY ? "has verify" : why.message();
        assertRefused("not_claimable", refusal, () -> claim(held.id()));

        held.remedy().run();
        assertReason("awaiting_claim", held.id());
        assertTrue(outlookForAWorker().claimable());
        claims.release(claim(held.id()).ref());
        assertEquals(List.of(held.id()), claimAll());
    }

    @Test
    void aResourceWithNoSlotsIsNotWorthWaitingFor() {
        board.lanes().setResource("gpu", 0);
        assertReason("resource_full", create(command().resource("gpu")));
        assertFalse(supervision.outlook(slots(1)).pending());
    }

    @Test
    void aTaskThatTheClaimerCanNeverTakeIsNotWorthWaitingFor() {
        claim(create(NewTask.titled("holder").resource("gpu")));
        assertReason(
                "resource_full", withVerifyButNoCommand(NewTask.titled("card").resource("gpu")));
        assertFalse(outlookForAWorker().pending());
    }

    private Supervision.Outlook outlookForAWorker() {
        return BoardInternals.of(board).workerBackend().outlook(ClaimRequest.any(), List.of());
    }

    private Case failing(StartCondition condition, boolean hasCommand) {
        NewTask.Builder task = hasCommand ? command() : NewTask.titled("card");
        return switch (condition) {
            case PARENTS_ALLOW -> storedAsReadyTooEarly(task);
            case EARLIER_WORK_ENDED -> {
                long id = create(command());
                Attempt attempt = dispatch(1).get(0);
                tasks.cancel(List.of(id));
                tasks.retry(List.of(id));
                if (!hasCommand) {
                    tasks.edit(id, edit -> edit.command(List.of()).title("card"));
                }
                yield new Case(
                        id,
                        "processes_remain",
                        true,
                        () -> end(AttemptEnd.exited(attempt.run().id(), 143)));
            }
            case LANE_NOT_PAUSED -> {
                board.lanes().pause("default");
                yield new Case(
                        create(task), "lane_paused", false, () -> board.lanes().resume("default"));
            }
            case LANE_NOT_COOLING -> {
                long busy = create(command());
                end(AttemptEnd.exited(dispatch(1).get(0).run().id(), 75));
                tasks.cancel(List.of(busy));
                yield new Case(
                        create(task),
                        "lane_cooling",
                        true,
                        () -> clock.advance(Duration.ofMillis(ExitRules.COOL_DOWN_MILLIS)));
            }
            case LANE_LIMIT_ABOVE_ZERO -> {
                limitLane(0);
                yield new Case(create(task), "lane_full", false, () -> limitLane(1));
            }
            case LANE_SLOT_FREE -> {
                limitLane(1);
                Claim holder = claim(create("holder"));
                yield new Case(create(task), "lane_full", true, () -> claims.complete(holder.ref(), null));
            }
            case RESOURCE_SLOTS_FREE -> {
                Claim holder = claim(create(NewTask.titled("holder").resource("gpu")));
                yield new Case(
                        create(task.resource("gpu")), "resource_full", true, () -> claims.complete(holder.ref(), null));
            }
            case MERGE_TURN -> {
                List<Long> ids = List.of(create(task.workspace("worktree")), create(task));
                dispatch(2)
                        .forEach(
                                attempt -> end(AttemptEnd.of(attempt.run().id(), AttemptEnd.Kind.NEVER_STARTED, null)));
                for (long id : ids) {
                    MergeRow merge =
                            new MergeRow(id, MergeRow.QUEUED, "/project", "main", "c0ffee", false, 0, null, null);
                    Boards.storeOf(board).write(write -> {
                        write.dao(MergeDao.class).insert(merge, 0);
                        return true;
                    });
                }
                long first = dispatch(2).get(0).run().id();
                yield new Case(
                        ids.get(1), "merge_queue", true, () -> end(AttemptEnd.of(first, AttemptEnd.Kind.MERGED, null)));
            }
            case LANE_PAUSE_OVER -> {
                board.lanes().pause("default", Duration.ofMinutes(1));
                yield new Case(create(task), "lane_paused", true, () -> clock.advance(Duration.ofMinutes(1)));
            }
            case LANE_RATE_LEFT -> {
                board.lanes().set("default", lane -> lane.rate(Rate.parse("2/m")));
                finish(create("first"));
                finish(create("second"));
                yield new Case(create(task), "lane_rate", true, () -> clock.advance(Duration.ofMinutes(1)));
            }
            case RESOURCE_RATE_LEFT -> {
                board.lanes().setResource("api", resource -> resource.rate(Rate.parse("2/m")));
                finish(create(NewTask.titled("first").resource("api")));
                finish(create(NewTask.titled("second").resource("api")));
                yield new Case(
                        create(task.resource("api")),
                        "resource_rate",
                        true,
                        () -> clock.advance(Duration.ofMinutes(1)));
            }
            case RESOURCE_IN_ORDER -> {
                board.lanes().setResource("account", resource -> resource.ordered(true));
                long first = create(NewTask.titled("first").resource("account"));
                claims.block(claim(first).ref(), "which address?");
                yield new Case(
                        create(task.resource("account")), "resource_order", false, () -> tasks.cancel(List.of(first)));
            }
            case CLAIMER_CAN_VERIFY -> {
                long id = withVerifyButNoCommand(task);
                yield new Case(id, "no_command", false, () -> tasks.edit(id, edit -> edit.verify(null)));
            }
            case WORKSPACE_ON_THIS_HOST -> {
                assumeTrue(
                        BoardInternals.of(board).boardLocation().spansHosts(), "a board in a directory has one host");
                long id = create(task.workspace("scratch"));
                Boards.storeOf(board)
                        .write(write ->
                                Sql.of(write).update("UPDATE tasks SET workspace_host = 'other' WHERE id = ?", id));
                yield new Case(id, "other_host", false, () -> tasks.edit(id, edit -> edit.workspace(null)));
            }
        };
    }

    private Case storedAsReadyTooEarly(NewTask.Builder task) {
        long parent = create(NewTask.titled("parent").triage(true));
        long id = create(task.after(parent));
        Boards.storeOf(board).write(write -> {
            Sql.of(write).update("UPDATE tasks SET status = 'ready' WHERE id = ?", id);
            write.eventBuffer().count("default", TaskStatus.TODO, -1);
            write.eventBuffer().count("default", TaskStatus.READY, 1);
            return true;
        });
        return new Case(id, "parents", false, () -> claims.complete(ClaimRef.forced(parent), null));
    }

    private long withVerifyButNoCommand(NewTask.Builder task) {
        board.lanes().set("default", lane -> lane.command(List.of("true")));
        long id = create(task.verify("true"));
        board.lanes().set("default", lane -> lane.command(List.of()));
        return id;
    }

    private void limitLane(int limit) {
        board.lanes().set("default", lane -> lane.limit(limit));
    }
}
