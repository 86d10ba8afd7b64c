package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.maintenance.doctor.Invariants;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.testing.MovableClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The limits once more, written naively: before each claim it judges every task afresh, and the board must take the
 * best that may start. {@link BoardModel} covers the statuses, so this model reads them from the board.
 */
final class LimitModel {
    private static final Duration PERIOD = Duration.ofSeconds(10);
    private static final List<String> RESOURCES = List.of("api", "gpu", "user:1", "user:2", "user:22");
    private static final List<String> SETTABLE = List.of("api", "gpu", "user:", "user:2");

    private final Board board;
    private final MovableClock clock;
    private final Random random;
    private final List<String> lanes = new ArrayList<>(List.of("default"));
    private final Map<String, Settings> settings = new HashMap<>();
    private final Map<String, List<Instant>> starts = new HashMap<>();
    private final Map<Long, ClaimRef> claimed = new HashMap<>();
    private final Map<Long, Long> dispatchedRuns = new HashMap<>();
    private List<Task> tasks = List.of();

    private static final class Settings {
        Integer limit;
        Integer runs;
        boolean ordered;
        boolean prefix;
        boolean hasCommand;
        Instant pausedUntil = Instant.MIN;
    }

    /** Half of the seeds use more lanes than a claim reads one by one. */
    LimitModel(Board board, MovableClock clock, int seed) {
        this.board = board;
        this.clock = clock;
        random = new Random(seed);
        IntStream.range(0, seed % 2 == 0 ? 1 : 14).forEach(number -> lanes.add("lane" + number));
    }

    void run(int steps) {
        for (int step = 0; step < steps; step++) {
            int move = step < 5 ? 0 : random.nextInt(20);
            if (move < 2) {
                board.tasks().createAll(Stream.generate(this::newTask).limit(6).toList());
            } else if (move < 10) {
                claim("step " + step);
            } else if (move < 14) {
                endARun();
            } else if (move < 16) {
                changeATask(any(tasks));
            } else if (move < 17) {
                changeALane(any(lanes));
            } else if (move < 18) {
                changeAResource(any(SETTABLE));
            } else {
                clock.advance(Duration.ofSeconds(1 + random.nextInt(6)));
            }
            tasks = board.tasks().list(TaskQuery.all()).toList();
            if (step % 10 == 9) {
                assertEquals(
                        List.of(),
                        Boards.storeOf(board).read(read -> Invariants.violations(read.handle())),
                        "step " + step);
            }
        }
    }

    private NewTask newTask() {
        NewTask.Builder task = NewTask.titled("t").maxAttempts(100).backoff(Duration.ofSeconds(3));
        return vary(random.nextInt(8) == 0 ? task.shell("true") : task)
                .type(random.nextInt(6) == 0 ? "mail" : null)
                .build();
    }

    private NewTask.Builder vary(NewTask.Builder task) {
        return task.lane(any(lanes))
                .priority(random.nextInt(4) / 3)
                .resources(RESOURCES.stream()
                        .filter(name -> random.nextInt(4) == 0)
                        .toList());
    }

    private void claim(String where) {
        boolean dispatcher = random.nextInt(4) == 0;
        String type = !dispatcher && random.nextInt(5) == 0 ? "mail" : null;
        List<String> from = random.nextInt(5) == 0 ? List.of(any(lanes)) : List.of();
        Optional<Task> expected = tasks.stream()
                .filter(task -> isDispatched(task) == dispatcher && (from.isEmpty() || from.contains(task.lane())))
                .filter(task -> dispatcher || Objects.equals(type, task.type().orElse(null)))
                .filter(this::mayStart)
                .min(Comparator.<Task>comparingInt(task -> -task.priority()).thenComparingLong(Task::id));
        Optional<Task> actual =
                dispatcher ? dispatch(from, expected.isPresent()) : claim(from, type, expected.isPresent());
        assertEquals(expected.map(Task::id), actual.map(Task::id), where);
        actual.ifPresent(task -> limiters(task).forEach((name, limiter) -> {
            if (limiter.runs != null) {
                starts.computeIfAbsent(name, first -> new ArrayList<>()).add(clock.instant());
            }
        }));
    }

    private Optional<Task> dispatch(List<String> from, boolean expected) {
        Supervision supervision = BoardInternals.of(board).supervision();
        DispatchRequest request = new DispatchRequest(from, null, 1, Set.of());
        assertTrue(supervision.outlook(request).claimable() || !expected, "the dispatcher would sleep");
        Optional<Attempt> attempt =
                supervision.pass(List.of(), request).claimed().stream().findFirst();
        attempt.ifPresent(one -> dispatchedRuns.put(one.task().id(), one.run().id()));
        return attempt.map(Attempt::task);
    }

    private Optional<Task> claim(List<String> from, String type, boolean expected) {
        ClaimRequest.Builder terms = ClaimRequest.builder().lease(Duration.ofDays(1));
        from.forEach(terms::lane);
        ClaimRequest request = (type == null ? terms : terms.type(type)).build();
        boolean claimable = Boards.engineOf(board)
                .read(read -> ClaimForecast.ahead(read, ClaimFilter.of(request)))
                .claimable();
        assertTrue(claimable || !expected, "the worker would sleep");
        Optional<Claim> claim = board.claims().claim(request);
        claim.ifPresent(one -> claimed.put(one.task().id(), one.ref()));
        return claim.map(Claim::task);
    }

    private boolean isDispatched(Task task) {
        return !task.command().isEmpty() || (task.type().isEmpty() && ofLane(task.lane()).hasCommand);
    }

    private boolean mayStart(Task task) {
        return task.status() == TaskStatus.READY
                && limiters(task).entrySet().stream()
                        .allMatch(limiter -> allows(limiter.getKey(), limiter.getValue(), task));
    }

    private boolean allows(String name, Settings limiter, Task task) {
        Instant now = clock.instant();
        List<Task> users = tasks.stream()
                .filter(other -> limiters(other).containsKey(name))
                .toList();
        long running = users.stream()
                .filter(other -> other.status() == TaskStatus.RUNNING)
                .count();
        long recent = starts.getOrDefault(name, List.of()).stream()
                .filter(at -> at.plus(PERIOD).isAfter(now))
                .count();
        Set<TaskStatus> queuing = Set.of(TaskStatus.READY, TaskStatus.TODO, TaskStatus.BLOCKED);
        return !limiter.pausedUntil.isAfter(now)
                && (limiter.limit == null || running < limiter.limit)
                && (limiter.runs == null || recent < limiter.runs)
                && !(limiter.ordered
                        && users.stream()
                                .anyMatch(other -> other.id() < task.id() && queuing.contains(other.status())));
    }

    private Map<String, Settings> limiters(Task task) {
        Map<String, Settings> limiters = new HashMap<>(Map.of(task.lane(), ofLane(task.lane())));
        for (String resource : task.resources()) {
            limiters.put(
                    resource,
                    settings.keySet().stream()
                            .filter(name ->
                                    name.equals(resource) || (settings.get(name).prefix && resource.startsWith(name)))
                            .max(Comparator.comparingInt(String::length))
                            .map(settings::get)
                            .orElseGet(LimitModel::exclusive));
        }
        return limiters;
    }

    private Settings ofLane(String name) {
        return settings.computeIfAbsent(name, lane -> new Settings());
    }

    private static Settings exclusive() {
        Settings resource = new Settings();
        resource.limit = 1;
        return resource;
    }

    private void endARun() {
        List<Task> running = tasks.stream()
                .filter(task -> task.status() == TaskStatus.RUNNING)
                .toList();
        if (running.isEmpty()) {
            return;
        }
        long id = any(running).id();
        ClaimRef claim = claimed.remove(id);
        if (claim == null) {
            BoardInternals.of(board)
                    .supervision()
                    .pass(
                            List.of(AttemptEnd.exited(dispatchedRuns.remove(id), random.nextInt(2))),
                            BoardContract.slots(0));
            return;
        }
        switch (random.nextInt(8)) {
            case 0 -> board.claims().fail(claim, "again");
            case 1 -> board.claims().release(claim);
            case 2 -> board.claims().block(claim, "help");
            case 3 -> board.tasks().cancel(List.of(id));
            default -> board.claims().complete(claim, null);
        }
    }

    private void changeATask(Task task) {
        List<Long> ids = List.of(task.id());
        switch (task.status()) {
            case BLOCKED -> board.tasks().unblock(ids, null);
            case CANCELLED, DONE -> board.tasks().forceRetry(ids);
            case READY, TODO -> {
                if (random.nextBoolean()) {
                    board.tasks().cancel(ids);
                } else {
                    board.tasks().edit(task.id(), this::vary);
                }
            }
            default -> {}
        }
    }

    private void changeALane(String name) {
        Settings lane = ofLane(name);
        lane.limit = random.nextBoolean() ? null : Integer.valueOf(random.nextInt(4));
        lane.runs = random.nextBoolean() ? null : Integer.valueOf(1 + random.nextInt(3));
        lane.hasCommand = random.nextInt(4) == 0;
        board.lanes()
                .set(
                        name,
                        set -> set.limit(lane.limit)
                                .rate(rate(lane))
                                .command(lane.hasCommand ? List.of("true") : List.of()));
        int pause = random.nextInt(5);
        lane.pausedUntil =
                pause == 0 ? Instant.MAX : pause == 1 ? clock.instant().plus(PERIOD) : Instant.MIN;
        switch (pause) {
            case 0 -> board.lanes().pause(name);
            case 1 -> board.lanes().pause(name, PERIOD);
            default -> board.lanes().resume(name);
        }
    }

    private void changeAResource(String name) {
        if (random.nextInt(4) == 0 && settings.remove(name) != null) {
            board.lanes().removeResource(name);
            return;
        }
        Settings resource = new Settings();
        resource.limit = (1 + random.nextInt(7)) / 2;
        resource.runs = random.nextBoolean() ? null : Integer.valueOf(1 + random.nextInt(3));
        resource.ordered = random.nextBoolean();
        resource.prefix = random.nextInt(4) != 0;
        settings.put(name, resource);
        board.lanes()
                .setResource(
                        name,
                        set -> set.limit(resource.limit)
                                .rate(rate(resource))
                                .ordered(resource.ordered)
                                .prefix(resource.prefix));
    }

    private static Rate rate(Settings limiter) {
        return limiter.runs == null ? null : Rate.of(limiter.runs, PERIOD);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
