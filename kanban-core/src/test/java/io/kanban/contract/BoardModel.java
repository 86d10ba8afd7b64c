package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.Wait;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.store.dao.StatsQueries;
import io.kanban.testing.MovableClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The rules once more, written naively and without the engine's counts: every status is worked out afresh from the
 * whole graph. Each step runs on the model and on a real board, which must agree on its refusal and on every task.
 */
final class BoardModel {
    enum Move {
        CREATE,
        CREATE_CHILD,
        CLAIM,
        CLAIM_AGAIN,
        CLAIM_BY_ID,
        HEARTBEAT,
        COMPLETE,
        COMPLETE_UNCLAIMED,
        FORCE_COMPLETE,
        FAIL,
        FAIL_FOR_GOOD,
        RELEASE,
        DEFER,
        BLOCK,
        BLOCK_CLAIMED,
        UNBLOCK,
        CANCEL,
        RETRY,
        FORCE_RETRY,
        TRIAGE,
        PROMOTE,
        ARCHIVE,
        APPROVE,
        REWORK,
        LINK,
        UNLINK,
        STALE_TOKEN,
        SPAWN,
        SPAWN_CHILD,
        AWAIT,
        SIGNAL,
        STEP,
        FRESH_RETRY,
        WAIT
    }

    /** The numbers choose the tasks and the options. */
    record Step(Move move, int one, int two) {}

    private static final int LANE_LIMIT = 3;

    private final Board board;
    private final MovableClock clock;
    private final List<ModelCard> cards = new ArrayList<>();
    private final GateInvariant gates = new GateInvariant();
    private final List<ClaimRef> spentTokens = new ArrayList<>();

    /** Time moves a day at once, which ends every lease and every pause. */
    private int day;

    BoardModel(Board board, MovableClock clock) {
        this.board = board;
        this.clock = clock;
        board.lanes().set("default", lane -> lane.limit(LANE_LIMIT).maxAttempts(2));
        create(0, null);
    }

    void run(List<Step> steps) {
        for (Step step : steps) {
            apply(step);
            compare(step);
        }
        assertEquals(List.of(), Boards.storeOf(board).read(read -> Invariants.violations(read.handle())));
    }

    private void apply(Step step) {
        ModelCard card = cards.get(step.one() % cards.size());
        ModelCard other = cards.get(step.two() % cards.size());
        List<ModelCard> running =
                cards.stream().filter(one -> one.claim != null).toList();
        ModelCard mine = running.isEmpty() ? card : running.get(step.one() % running.size());
        ClaimRef claim = mine.claim != null ? mine.claim : ClaimRef.of(mine.id, "wrong");
        boolean holds = mine.claim != null;
        List<Long> ids = List.of(card.id);
        Tasks tasks = board.tasks();
        Claims claims = board.claims();
        switch (step.move()) {
            case CREATE -> create(step.two(), null);
            case CREATE_CHILD -> create(step.two(), card);
            case CLAIM, CLAIM_AGAIN -> claim();
            case CLAIM_BY_ID -> {
                boolean room = settleLeases();
                expect(
                        room && card.is(TaskStatus.READY),
                        () -> start(card, claims.claimTask(card.id, ClaimRequest.any())),
                        () -> {});
            }
            case HEARTBEAT -> expect(holds, () -> claims.heartbeat(claim), () -> mine.claimedDay = day);
            case COMPLETE -> expect(holds, () -> claims.complete(claim, null), mine::succeed);
            case COMPLETE_UNCLAIMED ->
                expect(
                        card.is(TaskStatus.READY, TaskStatus.BLOCKED) && card.byParents() == TaskStatus.READY,
                        () -> claims.complete(ClaimRef.withoutToken(card.id), null),
                        card::succeed);
            case FORCE_COMPLETE ->
                expect(
                        !card.status().isFinal(),
                        () -> claims.complete(ClaimRef.forced(card.id), null),
                        () -> card.become(TaskStatus.DONE));
            case FAIL_FOR_GOOD ->
                expect(holds, () -> claims.failPermanently(claim, "x"), () -> {
                    mine.attempts++;
                    mine.become(TaskStatus.FAILED);
                });
            case BLOCK_CLAIMED -> expect(holds, () -> claims.block(claim, "x"), () -> mine.become(TaskStatus.BLOCKED));
            case TRIAGE ->
                expect(
                        card.is(TaskStatus.TODO, TaskStatus.READY, TaskStatus.TRIAGE),
                        () -> tasks.edit(card.id, task -> task.triage(true)),
                        () -> card.become(TaskStatus.TRIAGE));
            case FAIL -> expect(holds, () -> claims.fail(claim, "x"), () -> mine.fail(true));
            case RELEASE -> expect(holds, () -> claims.release(claim), () -> mine.become(null));
            case DEFER ->
                expect(holds, () -> claims.defer(claim, Duration.ofHours(1)), () -> {
                    mine.become(null);
                    mine.dueDay = day + 1;
                });
            case BLOCK ->
                expect(
                        card.is(TaskStatus.TODO, TaskStatus.READY),
                        () -> claims.block(ClaimRef.withoutToken(card.id), "x"),
                        () -> card.become(TaskStatus.BLOCKED));
            case UNBLOCK ->
                expect(card.is(TaskStatus.BLOCKED), () -> tasks.unblock(ids, null), () -> card.become(null));
            case CANCEL ->
                expect(!card.status().isFinal() || card.flow.anyUnfinishedBelow(), () -> tasks.cancel(ids), () -> {
                    if (!card.status().isFinal()) {
                        card.become(TaskStatus.CANCELLED);
                    }
                    FlowModel.cancel(card.flow.subtasks);
                });
            case RETRY ->
                expect(card.is(TaskStatus.FAILED, TaskStatus.CANCELLED), () -> tasks.retry(ids), () -> retry(card));
            case FORCE_RETRY ->
                expect(
                        card.is(TaskStatus.FAILED, TaskStatus.CANCELLED, TaskStatus.DONE),
                        () -> tasks.forceRetry(ids),
                        () -> retry(card));
            case PROMOTE -> expect(card.is(TaskStatus.TRIAGE), () -> tasks.promote(ids), () -> card.become(null));
            case ARCHIVE -> expect(card.status().isFinal(), () -> tasks.archive(ids), () -> card.archived = true);
            case APPROVE ->
                expect(card.is(TaskStatus.REVIEW), () -> tasks.approve(card.id), () -> card.become(TaskStatus.DONE));
            case REWORK ->
                expect(card.is(TaskStatus.REVIEW), () -> tasks.requestChanges(card.id, "x"), () -> {
                    card.flow.endIfSucceeded();
                    card.become(null);
                });
            case LINK -> link(other, card, step.one() % 3 != 0);
            case UNLINK ->
                expect(
                        card.parents.containsKey(other),
                        () -> tasks.unlink(other.id, card.id),
                        () -> card.parents.remove(other));
            case STALE_TOKEN ->
                spentTokens.forEach(token -> assertThrows(ClaimLostException.class, () -> claims.fail(token, "late")));
            case SPAWN -> spawn(mine, claim, step.two(), null);
            case SPAWN_CHILD -> spawn(mine, claim, step.one(), other);
            case AWAIT -> expect(holds, () -> await(mine, claim, step.two()), () -> {});
            case SIGNAL -> {
                String name = "s" + step.two() % 2;
                assertEquals(card.flow.signals.putIfAbsent(name, day) == null, tasks.signal(card.id, name, null));
            }
            case STEP -> {
                String name = "step" + step.two() % 3;
                String text = "done at " + step;
                expect(
                        holds && mine.flow.stepsOfThisRun.add(name),
                        () -> {
                            String given = claims.step(claim, name, key -> text);
                            assertEquals(mine.flow.steps.computeIfAbsent(name, absent -> text), given);
                        },
                        () -> {});
            }
            case FRESH_RETRY ->
                expect(
                        card.is(TaskStatus.FAILED, TaskStatus.CANCELLED),
                        () -> tasks.retry(ids, RetryOptions.none().fresh()),
                        () -> {
                            card.flow.forget();
                            retry(card);
                        });
            case WAIT -> {
                day++;
                clock.advance(Duration.ofDays(1));
            }
        }
    }

    private void create(int options, ModelCard parent) {
        ModelCard card = new ModelCard(() -> day, spentTokens);
        card.priority = options % 2;
        card.review = options % 5 == 1;
        card.held = options % 7 == 1 ? TaskStatus.TRIAGE : null;
        NewTask.Builder task =
                NewTask.titled("t").priority(card.priority).review(card.review).triage(card.held != null);
        if (parent != null) {
            card.parents.put(parent, options % 3 != 0);
            task = options % 3 != 0 ? task.after(parent.id) : task.afterAny(parent.id);
        }
        card.id = board.tasks().create(task.build()).id();
        cards.add(card);
    }

    private void spawn(ModelCard spawner, ClaimRef claim, int options, ModelCard parent) {
        String key = "k" + options % 3;
        ModelCard known = spawner.flow.byKey.get(key);
        NewTask.Builder task = NewTask.titled("t").key(key);
        NewTask asked = (parent == null ? task : task.after(parent.id)).build();
        ModelCard card = known != null ? known : new ModelCard(() -> day, spentTokens);
        boolean closesCycle = known == null && parent != null && parent.descendsFrom(spawner);
        expect(
                spawner.claim != null && !closesCycle,
                () -> {
                    CreatedTask subtask = board.claims().spawn(claim, asked);
                    assertEquals(known == null, subtask.created());
                    card.id = subtask.id();
                },
                () -> {
                    if (known == null) {
                        card.priority = spawner.priority;
                        card.parents.putAll(parent == null ? Map.of() : Map.of(parent, true));
                        cards.add(card);
                        spawner.flow.add(key, card);
                    }
                });
    }

    private void await(ModelCard card, ClaimRef claim, int options) {
        Duration hour = Duration.ofHours(1);
        List<Wait> kinds = List.of(
                Wait.forSubtasks(),
                Wait.forSubtasks(),
                Wait.forSignal("s0"),
                Wait.forSignal("s1").withTimeout(hour),
                Wait.forDelay(hour));
        Wait wait = kinds.get(options % kinds.size()).named("wait" + options % kinds.size());
        String state = board.claims().await(claim, wait).state();
        assertEquals(card.flow.ask(wait, day), state);
        if (state.equals("pending")) {
            card.become(null);
            card.flow.suspendedFor = wait;
        }
    }

    /** Does what every claim does first, and returns whether the lane then has room. */
    private boolean settleLeases() {
        cards.stream()
                .filter(card -> card.claim != null && card.claimedDay < day)
                .forEach(card -> card.fail(false));
        return cards.stream().filter(card -> card.claim != null).count() < LANE_LIMIT;
    }

    private void claim() {
        boolean room = settleLeases();
        Optional<ModelCard> expected = cards.stream()
                .filter(card -> room && card.is(TaskStatus.READY))
                .min(Comparator.<ModelCard>comparingInt(card -> -card.priority).thenComparingLong(card -> card.id));
        Optional<Claim> actual = board.claims().claim(ClaimRequest.any());
        assertEquals(
                expected.map(card -> card.id), actual.map(claim -> claim.task().id()));
        expected.ifPresent(card -> start(card, actual.get()));
    }

    private void start(ModelCard card, Claim claim) {
        card.become(TaskStatus.RUNNING);
        card.claim = claim.ref();
        card.claimedDay = day;
    }

    private void link(ModelCard parent, ModelCard child, boolean mustSucceed) {
        boolean repeated = Boolean.valueOf(mustSucceed).equals(child.parents.get(parent));
        boolean allowed = repeated
                || (!parent.descendsFrom(child) && !child.is(TaskStatus.RUNNING, TaskStatus.REVIEW, TaskStatus.DONE));
        BiFunction<Long, Long, Task> link = mustSucceed ? board.tasks()::link : board.tasks()::linkAny;
        expect(
                allowed,
                () -> assertNotNull(link.apply(parent.id, child.id)),
                () -> child.parents.put(parent, mustSucceed));
    }

    private static void retry(ModelCard card) {
        card.flow.endIfSucceeded();
        card.flow.restore();
        card.become(null);
        card.attempts = 0;
        card.archived = false;
    }

    private static void expect(boolean allowed, Runnable onBoard, Runnable onModel) {
        if (allowed) {
            onBoard.run();
            onModel.run();
        } else {
            KanbanException refusal = assertThrows(KanbanException.class, onBoard::run);
            assertTrue(
                    refusal instanceof ConflictException || refusal instanceof NotFoundException, refusal.toString());
        }
    }

    private void compare(Step step) {
        List<Task> stored = board.tasks()
                .list(TaskQuery.builder().includeArchived(true).build())
                .toList();
        gates.check(step.move(), stored);
        Map<TaskStatus, Long> counts = StatsQueries.zeroes();
        for (ModelCard card : cards) {
            card.archived &= card.status().isFinal();
            // A task that has been woken stays awake, even if a subtask is then retried.
            if (card.is(TaskStatus.SKIPPED) || !card.flow.isSuspended(day)) {
                card.flow.suspendedFor = null;
            }
            card.dueDay = card.is(TaskStatus.SKIPPED) ? 0 : card.dueDay;
            counts.merge(card.status(), card.archived ? 0L : 1L, Long::sum);
        }
        assertEquals(
                cards.stream()
                        .map(card -> List.of(card.id, card.status(), card.attempts, card.archived))
                        .toList(),
                stored.stream()
                        .map(task -> List.of(task.id(), task.status(), task.attempts(), task.archived()))
                        .toList(),
                "after " + step);
        assertEquals(counts, board.stats().counts(), "after " + step);
    }
}
