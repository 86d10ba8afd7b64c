package io.kanban.contract;

import static io.kanban.TaskStatus.BLOCKED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.FAILED;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.RUNNING;
import static io.kanban.TaskStatus.SKIPPED;
import static io.kanban.TaskStatus.TODO;
import static io.kanban.TaskStatus.TRIAGE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Attachment;
import io.kanban.Board;
import io.kanban.CreatedTask;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Creating, importing, editing and listing. */
public abstract class CreationContract extends BoardContract {
    @Test
    void everyFieldSurvivesReopening() {
        String nasty = "'); DROP TABLE tasks; -- \"q\" \\ :name ? <x> \n\u001b é 😀";
        Instant start = clock.instant().plus(HOUR);
        long id = create(NewTask.titled(nasty)
                .key("k")
                .batch("b")
                .body(nasty)
                .payload("")
                .lane("l")
                .priority(-4)
                .label("x")
                .label("y z")
                .command(List.of("echo", nasty, ""))
                .cwd(Path.of("/srv"))
                .notBefore(start)
                .maxAttempts(7)
                .backoff(Duration.ZERO)
                .timeout(HOUR)
                .env("A", nasty)
                .resource("gpu")
                .review(true)
                .verify(nasty)
                .workspace("worktree:main"));
        try (Board other = openAgain()) {
            Task task = other.tasks().get("b/k");
            assertEquals(
                    List.of(
                            id,
                            nasty,
                            nasty,
                            "",
                            "l",
                            -4,
                            List.of("x", "y z"),
                            "b",
                            List.of("echo", nasty, ""),
                            "/srv"),
                    List.of(
                            task.id(),
                            task.title(),
                            task.body().get(),
                            task.payload().get(),
                            task.lane(),
                            task.priority(),
                            task.labels(),
                            task.batch().get(),
                            task.command(),
                            task.cwd().get()));
            assertEquals(
                    List.of(
                            start,
                            7,
                            Duration.ZERO,
                            HOUR,
                            Map.of("A", nasty),
                            List.of("gpu"),
                            true,
                            nasty,
                            "worktree:main",
                            TODO),
                    List.of(
                            task.notBefore().get(),
                            task.maxAttempts(),
                            task.backoff(),
                            task.timeout().get(),
                            task.env(),
                            task.resources(),
                            task.review(),
                            task.verify().get(),
                            task.workspace().get(),
                            task.status()));
        }
    }

    @Test
    void anExistingKeyReturnsItsTaskAndSaysWhetherItDiffers() {
        long parent = create("parent");
        CreatedTask first =
                tasks.create(NewTask.titled("a").key("k").after(parent).build());
        CreatedTask same =
                tasks.create(NewTask.titled("a").key("k").after(parent).build());
        assertEquals(
                List.of(true, false, false, first.id()),
                List.of(first.created(), same.created(), same.differs(), same.id()));
        assertTrue(
                tasks.create(NewTask.titled("b").key("k").after(parent).build()).differs());
        assertTrue(tasks.create(NewTask.titled("a").key("k").build()).differs());
        assertTrue(tasks.create(NewTask.titled("a").key("k").after("unknown").build())
                .differs());
        assertEquals("a", tasks.get("k").title());
        assertEquals(2, tasks.list(TaskQuery.all()).count());
    }

    @Test
    void aReferenceTriesItsBatchFirstAndMayPointForward() {
        long outside = create(NewTask.titled("outside").key("fetch"));
        long shared = create(NewTask.titled("shared").key("setup"));
        List<CreatedTask> made = tasks.createAll(List.of(
                NewTask.titled("join")
                        .key("join")
                        .batch("night")
                        .after("fetch")
                        .afterAny("setup")
                        .build(),
                NewTask.titled("fetch").key("fetch").batch("night").build()));
        assertEquals(List.of(made.get(1).id()), made.get(0).after());
        assertEquals(List.of(shared), made.get(0).afterAny());
        assertEquals(List.of(), tasks.children(outside));
    }

    @Test
    void aBadMemberLeavesNothingOfAList() {
        NewTask good = NewTask.titled("good").build();
        assertRefused(
                "no_task",
                "task 2 of the list: there is no task 'nope'",
                () -> tasks.createAll(
                        List.of(good, NewTask.titled("x").after("nope").build())));
        assertRefused("no_task", "999", () -> create(NewTask.titled("x").after(999)));
        assertRefused(
                "cycle",
                "a -> b -> a",
                () -> tasks.createAll(List.of(
                        NewTask.titled("a").key("a").after("b").build(),
                        NewTask.titled("b").key("b").after("a").build())));
        assertRefused(
                "cycle", "s -> s", () -> create(NewTask.titled("s").key("s").after("s")));
        assertRefused(
                "invalid_input",
                "verify needs a command",
                () -> create(NewTask.titled("x").verify("true")));
        assertEquals(0, tasks.list(TaskQuery.all()).count());
        assertEquals(0, board.events().since(0).count());
        assertEquals(0L, board.stats().counts().get(READY));
    }

    @Test
    void anImportKeepsStatusesAndMapsTheFilesIds() {
        create("shifts the ids");
        List<ImportRow> rows = List.of(
                row(30, NewTask.titled("waits").after(10).after(20), TODO),
                row(10, NewTask.titled("done"), DONE),
                row(20, NewTask.titled("was running"), RUNNING),
                row(40, NewTask.titled("gate"), BLOCKED),
                row(50, NewTask.titled("doomed").after(60), READY),
                row(60, NewTask.titled("failed"), FAILED),
                row(70, command().workspace("worktree:task:20"), TODO));
        TaskImporter importing = BoardInternals.of(board).importing();
        assertEquals(new TaskImporter.Summary(7, 0, 0), importing.importRows(rows, true));
        assertEquals(1, tasks.list(TaskQuery.all()).count());
        importing.importRows(rows, false);
        List<Task> all = tasks.list(TaskQuery.all()).skip(1).toList();
        assertEquals(
                List.of(TODO, DONE, READY, BLOCKED, SKIPPED, FAILED, READY),
                all.stream().map(Task::status).toList());
        assertEquals(List.of(all.get(1).id(), all.get(2).id()), all.get(0).after());
        assertEquals("worktree:task:" + all.get(2).id(), all.get(6).workspace().orElseThrow());
        assertRefused(
                "no_task",
                "line 1: no row has the id 2",
                () -> importing.importRows(List.of(row(1, NewTask.titled("x").after(2), TODO)), false));
    }

    @Test
    void aLongBackwardChainIsWiredAndSkippedWithoutRecursion() {
        int length = 1_500;
        List<NewTask> chain = IntStream.range(0, length)
                .mapToObj(i -> (i == length - 1
                                ? NewTask.titled("t")
                                : NewTask.titled("t").after("k" + (i + 1)))
                        .key("k" + i)
                        .build())
                .toList();
        ruin(tasks.createAll(chain).get(length - 1).id());
        assertEquals(length - 1L, board.stats().counts().get(SKIPPED));
    }

    @Test
    void anEditWritesOnlyWhatItChanges() {
        long id = create(NewTask.titled("old").priority(1));
        Task edited = tasks.edit(id, task -> {
            tasks.edit(id, meanwhile -> meanwhile.priority(9));
            task.title("new").lane("other").notBefore(clock.instant().plus(HOUR));
        });
        assertEquals(List.of("new", 9, TODO), List.of(edited.title(), edited.priority(), edited.status()));
        assertEquals(
                List.of("other"), board.lanes().list().stream().map(Lane::name).toList());
        assertRefused("stale_version", "version 3", () -> tasks.editIfVersion(id, 1, task -> task.title("lost")));
        assertEquals(
                READY, tasks.editIfVersion(id, 3, task -> task.notBefore(null)).status());
    }

    @Test
    void anEditChangesParentsKeysAndTriage() {
        long first = create(NewTask.titled("first").key("first"));
        long second = create("second");
        long id = createAfter(first);
        Task edited = tasks.edit(id, task -> task.noParents().afterAny(second));
        assertEquals(List.of(List.of(), List.of(second)), List.of(edited.after(), edited.afterAny()));
        assertRefused("key_taken", "first", () -> tasks.edit(id, task -> task.key("first")));
        assertEquals(TRIAGE, tasks.edit(id, task -> task.triage(true)).status());
        assertEquals(TODO, tasks.promote(List.of(id)).get(0).status());
        claim(first);
        assertRefused("wrong_status", "running", () -> tasks.edit(first, task -> task.shell("x")));
        assertEquals("renamed", tasks.edit(first, task -> task.title("renamed")).title());
    }

    @Test
    void listsFilterAndPage() {
        List<Long> many = tasks
                .createAll(Collections.nCopies(
                        1_100, NewTask.titled("t").lane("bulk").build()))
                .stream()
                .map(Task::id)
                .toList();
        long labelled = create(NewTask.titled("t").label("Red").label("a%").batch("b"));
        long due = create(
                NewTask.titled("t").label("red").notBefore(clock.instant().plus(HOUR)));
        assertEquals(many, ids(TaskQuery.builder().lane("bulk")));
        assertEquals(many, ids(TaskQuery.builder().ids(many)));
        assertEquals(
                List.of(labelled, many.get(1_099)),
                ids(TaskQuery.builder().newestFirst(true).startAfter(due).limit(2)));
        assertEquals(
                List.of(labelled),
                ids(TaskQuery.builder().label("Red").label("a%").batch("b")));
        assertEquals(List.of(due), ids(TaskQuery.builder().status(TODO)));
        clock.advance(HOUR);
        assertEquals(List.of(), ids(TaskQuery.builder().status(TODO)));
        assertEquals(List.of(due), ids(TaskQuery.builder().status(READY).label("red")));
        assertEquals(1L, tasks.count(TaskQuery.builder().label("red").build()).get(READY));
        assertEquals(
                2L, tasks.count(TaskQuery.builder().lane("default").build()).get(READY));
        claim(due);
        assertEquals(List.of(due), ids(TaskQuery.builder().status(RUNNING)));
    }

    @Test
    void commentsAndAttachmentsAreKept() {
        long id = create("t");
        board.actingAs("reviewer").tasks().comment(id, "looks fine");
        assertEquals("reviewer", tasks.comments(id).get(0).author());
        tasks.attach(id, "a.bin", new byte[] {1});
        tasks.attach(id, "a.bin", new byte[] {0, -1});
        assertEquals(
                List.of(2L),
                tasks.attachments(id).stream().map(Attachment::size).toList());
        assertArrayEquals(new byte[] {0, -1}, tasks.attachmentContent(id, "a.bin"));
        assertRefused("invalid_input", "plain file name", () -> tasks.attach(id, "../a", new byte[0]));
        assertRefused("no_task", "99", () -> tasks.comment(99, "x"));
        assertEquals(List.of("created", "commented", "attached", "attached"), eventKinds(id));
    }

    private static ImportRow row(long fileId, NewTask.Builder task, TaskStatus status) {
        ImportRow.Past past =
                new ImportRow.Past(status, null, 0, null, false, null, null, null, ImportRow.History.NONE);
        return new ImportRow("line " + fileId, fileId, task.build(), past);
    }
}
