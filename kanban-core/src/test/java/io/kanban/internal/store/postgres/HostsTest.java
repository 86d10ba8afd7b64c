package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.Board;
import io.kanban.DispatcherInfo;
import io.kanban.NewTask;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What belongs to one host, and what happens when that host is gone. */
class HostsTest extends PostgresTestBase {
    private static final DispatchRequest ONE = new DispatchRequest(List.of(), null, 1, Set.of());

    private Board on(String host, String schemaName) {
        return closing(at(
                        cluster.url(schemaName),
                        "KANBAN_STATE_DIR",
                        temporary.resolve(host).toString())
                .openOrCreate());
    }

    @Test
    void aRestoredDumpDoesNotShareTheOriginalsStateDirectory() {
        BoardLocation original = BoardInternals.of(on("host", schema)).boardLocation();
        String copy = cluster.newSchema();
        on("elsewhere", copy).close();
        query("UPDATE " + copy + ".board SET board_id = (SELECT board_id FROM board)");

        assertNotEquals(
                original.stateDirectory(),
                BoardInternals.of(on("host", copy)).boardLocation().stateDirectory());
        assertEquals(
                original.hostId(),
                BoardInternals.of(on("host", schema)).boardLocation().hostId());
    }

    @Test
    void namingTheWorkspaceAgainFreesATaskFromItsHost() {
        Supervision lost = BoardInternals.of(on("lost", schema)).supervision();
        Board here = on("here", schema);
        long id = here.tasks()
                .create(NewTask.builder()
                        .shell("false")
                        .workspace("scratch")
                        .backoff(Duration.ZERO)
                        .build())
                .id();
        long run = lost.pass(List.of(), ONE).claimed().get(0).run().id();
        lost.pass(List.of(AttemptEnd.exited(run, 1)), new DispatchRequest(List.of(), null, 0, Set.of()));
        here.tasks().edit(id, draft -> draft.priority(1));
        assertEquals("other_host", here.tasks().why(id).reason());

        here.tasks().edit(id, draft -> draft.workspace("scratch"));
        assertEquals(
                1,
                BoardInternals.of(here)
                        .supervision()
                        .pass(List.of(), ONE)
                        .claimed()
                        .size());
    }

    @Test
    void gcForgetsOnlyDispatchersThatHaveLongBeenSilent() {
        Board here = on("here", schema);
        BoardInternals.of(on("lost", schema)).supervision().announce(ONE, Instant.EPOCH, null);
        query("UPDATE dispatchers SET last_pass_at = last_pass_at - 3600000");
        BoardInternals.of(here).supervision().announce(ONE, Instant.EPOCH, null);
        assertEquals(2, here.stats().dispatchers().size());

        here.maintenance().gc(Duration.ZERO);
        assertEquals(
                List.of(Optional.empty()),
                here.stats().dispatchers().stream().map(DispatcherInfo::problem).toList());
    }
}
