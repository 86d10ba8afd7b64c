package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the fixture of format 1 holds, on either database. Never change a fixture: a new schema needs a new format. */
public interface FormatOneContract {
    Instant WRITTEN = Instant.parse("2026-01-01T00:00:00Z");

    /** Prepares to open this test's copy of the fixture. */
    BoardOpener fixture();

    @Test
    default void everythingInItIsRead() {
        try (Board board = openAsWritten()) {
            Tasks tasks = board.tasks();
            for (TaskStatus status : TaskStatus.values()) {
                assertEquals(
                        status,
                        tasks.get((status == TaskStatus.READY ? "night/" : "") + status)
                                .status());
            }
            assertEquals(Optional.of("out"), tasks.get("done").result());
            assertEquals(Optional.of("no such host"), tasks.runs(2).get(0).error());
            assertEquals(List.of(1L), tasks.get("running").after());
            assertEquals(List.of(2L), tasks.get("running").afterAny());
            assertTrue(tasks.get("cancelled").archived());
            assertEquals("looks fine", tasks.comments(1).get(0).text());
            assertEquals("kept\n", new String(tasks.attachmentContent(1, "notes.txt"), StandardCharsets.UTF_8));
            assertEquals(
                    "lane_set",
                    board.events().since(0).findFirst().orElseThrow().kind());

            Task full = tasks.get("night/ready");
            assertEquals("café 🚀", full.title());
            assertEquals(Optional.of("two\nlines"), full.body());
            assertEquals(List.of("a", "b"), full.labels());
            assertEquals(List.of("echo", "a b"), full.command());
            assertEquals(Map.of("K", "v=1"), full.env());
            assertEquals(List.of("gpu"), full.resources());
            assertEquals(Optional.of(Duration.ofMinutes(1)), full.timeout());
            assertEquals(Optional.of("scratch"), full.workspace());
            assertEquals(WRITTEN, full.createdAt());

            Lane builds = board.lanes().list().get(0);
            assertEquals(List.of("make", "all"), builds.command());
            assertTrue(builds.paused() && builds.mustReport());
            assertEquals(
                    2,
                    board.lanes().resources().stream()
                            .filter(resource -> resource.name().equals("gpu"))
                            .findFirst()
                            .orElseThrow()
                            .limit());
            assertNotEquals("damaged", board.maintenance().doctor().status());
        }
    }

    @Test
    default void workGoesOnWhereItStopped() {
        try (Board board = openAsWritten()) {
            board.claims().complete(ClaimRef.of(4, "0".repeat(31) + "3"), null);
            assertEquals(
                    "next",
                    board.claims()
                            .claim(ClaimRequest.any())
                            .orElseThrow()
                            .task()
                            .title());
            assertEquals(11, board.tasks().create(NewTask.titled("new").build()).id());
        }
    }

    private Board openAsWritten() {
        return fixture().clock(Clock.fixed(WRITTEN, ZoneOffset.UTC)).open();
    }
}
