package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.Event;
import io.kanban.Explanation;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.testing.MovableClock;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of the tests that every back end must pass. A back end's suite says where a fresh board goes. */
public abstract class BoardContract {
    static final Duration HOUR = Duration.ofHours(1);
    static final Duration PATIENCE = Duration.ofSeconds(60);

    final MovableClock clock = new MovableClock();
    Board board;
    Tasks tasks;
    Claims claims;
    Supervision supervision;
    private BoardOpener opener;

    /** An opener for a board that does not exist yet. It may keep files in the directory. */
    protected abstract BoardOpener freshBoard(Path directory);

    @BeforeEach
    void openBoard(@TempDir Path directory) {
        opener = freshBoard(directory).clock(clock).actor("tester");
        board = opener.openOrCreate();
        tasks = board.tasks();
        claims = board.claims();
        supervision = BoardInternals.of(board).supervision();
    }

    @AfterEach
    void closeBoard() {
        board.close();
    }

    /** @param other null for the real clock */
    Board openOn(Clock other) {
        try {
            return opener.clock(other).open();
        } finally {
            opener.clock(clock);
        }
    }

    Board openAgain() {
        return opener.open();
    }

    long create(NewTask.Builder task) {
        return tasks.create(task.build()).id();
    }

    long create(String title) {
        return create(NewTask.titled(title));
    }

    long createAfter(long parent) {
        return create(NewTask.titled("child").after(parent));
    }

    static NewTask.Builder command() {
        return NewTask.builder().shell("true");
    }

    Claim claim() {
        return claims.claim(ClaimRequest.any()).orElseThrow();
    }

    Claim claim(long id) {
        return claims.claimTask(id, ClaimRequest.any());
    }

    List<Long> claimAll() {
        return claims.claimMany(ClaimRequest.any(), 10_000).stream()
                .map(claim -> claim.task().id())
                .toList();
    }

    void finish(long id) {
        claims.complete(claim(id).ref(), null);
    }

    void ruin(long id) {
        claims.failPermanently(claim(id).ref(), "ruined");
    }

    static DispatchRequest slots(int count) {
        return new DispatchRequest(List.of(), null, count, Set.of());
    }

    List<Attempt> dispatch(int count) {
        return supervision.pass(List.of(), slots(count)).claimed();
    }

    Task end(AttemptEnd end) {
        return supervision.pass(List.of(end), slots(0)).ended().get(0);
    }

    List<String> outcomes(long id) {
        return tasks.runs(id).stream().map(run -> run.outcome().orElse("open")).toList();
    }

    List<String> eventKinds(long id) {
        return board.events().ofTask(id, 0).map(Event::kind).toList();
    }

    List<Long> ids(TaskQuery.Builder query) {
        return tasks.list(query.build()).map(Task::id).toList();
    }

    void assertStatus(TaskStatus expected, long... ids) {
        for (long id : ids) {
            assertEquals(expected, tasks.get(id).status(), "task " + id);
        }
    }

    void assertReason(String expected, long id) {
        Explanation why = tasks.why(id);
        assertEquals(expected, why.reason(), why.message());
    }

    static void assertRefused(String code, String messagePart, Runnable call) {
        KanbanException refusal = assertThrows(KanbanException.class, call::run);
        assertEquals(code, refusal.code(), refusal.getMessage());
        assertTrue(refusal.getMessage().contains(messagePart), refusal.getMessage());
    }
}
