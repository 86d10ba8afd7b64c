package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Attachment;
import io.kanban.ClaimRequest;
import io.kanban.Cleanup;
import io.kanban.Comment;
import io.kanban.Maintenance;
import io.kanban.NewTask;
import io.kanban.Report;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.RunOrigin;
import io.kanban.internal.workspace.Workspaces;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A library user gets a task's context, a batch's report, a run's log and the whole of gc. */
abstract class SummaryContract extends BoardContract {
    @Test
    void theContextHasResultsEarlierAttemptsCommentsAndAttachments() throws IOException {
        long parent = create("parent");
        claims.complete(claim(parent).ref(), "42");
        long id = create(command().after(parent));
        tasks.archive(List.of(parent));
        failWithLog("no such table\n");
        tasks.comment(id, "try again");
        tasks.attach(id, "notes.txt", new byte[1]);
        clock.advance(HOUR);
        assertEquals(1, dispatch(1).size());

        TaskBrief brief = tasks.context(id);
        assertEquals(id, brief.task().id());
        assertEquals(
                List.of(Optional.of("42")), brief.parents().map(Task::result).toList());
        assertEquals(List.of(1), brief.earlierRuns().stream().map(Run::number).toList());
        assertEquals(Optional.of("no such table\n"), brief.logTail());
        assertEquals(
                List.of("try again"),
                brief.comments().stream().map(Comment::text).toList());
        assertEquals(
                List.of("notes.txt"),
                brief.attachments().stream().map(Attachment::name).toList());
        assertRefused("no_task", "99", () -> tasks.context(99));
    }

    @Test
    void manyParentsComeInOrder() {
        List<Long> parents = tasks
                .createAll(Collections.nCopies(205, NewTask.titled("part").build()))
                .stream()
                .map(created -> created.id())
                .toList();
        NewTask.Builder child = NewTask.titled("sum");
        parents.forEach(parent -> child.after(parent));
        TaskBrief brief = tasks.context(create(child));
        assertEquals(205, brief.parentCount());
        assertEquals(parents, brief.parents().map(Task::id).toList());
        assertEquals(parents.subList(104, 205), brief.parents(101).map(Task::id).toList());
        assertRefused("invalid_input", "parents", () -> brief.parents(-1));
    }

    @Test
    void theReportNamesRootCausesAndTheCriticalPath() throws IOException {
        long fetch = create(command().batch("night"));
        long build = create(command().batch("night").after(fetch).maxAttempts(1));
        long deploy = create(command().batch("night").after(build));
        create(command().batch("night").after(deploy));
        long idea = create(NewTask.titled("idea").batch("night").triage(true));
        long outside = create("outside");
        create(command().batch("night").after(outside));
        tasks.cancel(List.of(outside));
        Run first = dispatch(1).get(0).run();
        clock.advance(Duration.ofSeconds(7));
        end(AttemptEnd.exited(first.id(), 0));
        failWithLog("broken\n");

        Report report = tasks.report("night");
        assertEquals(Optional.of("night"), report.batch());
        assertEquals(3, report.counts().get(TaskStatus.SKIPPED));
        assertEquals(0, report.counts().get(TaskStatus.CANCELLED));
        assertEquals(Optional.of(Duration.ofSeconds(7)), report.elapsed());
        assertEquals(2, report.failureCount());
        assertEquals(
                List.of(List.of(build, 2, Optional.of("broken\n")), List.of(outside, 1, Optional.empty())),
                report.failures()
                        .map(cause -> List.<Object>of(cause.task().id(), cause.skipped(), cause.logTail()))
                        .toList());
        assertEquals(1, report.failures(1).count());
        assertEquals(List.of(idea), report.needsPerson());
        assertEquals(fetch, report.criticalPath().get(0).taskId());
        assertEquals(Duration.ofSeconds(7), report.criticalPath().get(0).took());
        assertEquals(1, tasks.report().counts().get(TaskStatus.CANCELLED));
        assertRefused("no_batch", "'day'", () -> tasks.report("day"));
    }

    @Test
    void aLogIsReadFromItsFileAndThenFromTheBoard() throws IOException {
        create(command());
        Run run = failWithLog("one\ntwo\nthree\n");
        RunLog log = tasks.log(run);
        assertFalse(log.isOnAnotherHost());
        assertEquals("one\ntwo\nthree\n", read(log.open()));
        assertEquals("two\nthree\n", read(log.open(2)));
        assertEquals(Optional.of("…ree\n"), log.tail(2, 4));

        Files.delete(fileOf(run));
        assertEquals(Optional.empty(), log.open());
        assertEquals(Optional.of("three\n"), log.tail(1, 100));
        assertEquals(Optional.of("one\ntwo\nthree\n"), log.storedTail());
        assertRefused("invalid_input", "lines", () -> log.tail(-1, 100));
    }

    @Test
    void aWorkerThatCallsItselfDispatcherIsNotOne() {
        Run byHand = claims.claimTask(
                        create("card"),
                        ClaimRequest.builder().worker("dispatcher").build())
                .run();
        assertFalse(RunOrigin.byDispatcher(byHand));
        assertEquals(Optional.empty(), tasks.log(byHand).tail(10, 100));
        long job = create(command());
        dispatch(1);
        assertTrue(RunOrigin.byDispatcher(tasks.runs(job).get(0)));
    }

    @Test
    void onlyTheFullGcRemovesWorkspaces() throws Exception {
        long spent = create(command().workspace("scratch"));
        long needed = create(command().workspace("scratch"));
        long idea = create(NewTask.titled("idea").after(needed).triage(true));
        List<Path> directories = new ArrayList<>();
        for (Attempt attempt : dispatch(2)) {
            directories.add(new Workspaces(board).prepare(attempt.task(), Path.of("/"), Map.of(), millis -> {}));
            end(AttemptEnd.exited(attempt.run().id(), 0));
        }
        clock.advance(HOUR.multipliedBy(2));
        Maintenance maintenance = board.maintenance();
        Cleanup plain = maintenance.gc(HOUR);
        assertEquals(List.of(0L, 0L), List.of(plain.tasks(), plain.workspaces()));
        assertRefused("invalid_input", "older than", () -> maintenance.fullGc(HOUR.negated()));

        Cleanup preview = maintenance.previewFullGc(HOUR);
        assertEquals(List.of(1L, 1L), List.of(preview.tasks(), preview.workspaces()));
        assertStatus(TaskStatus.DONE, spent);
        assertEquals(
                List.of(true, true), directories.stream().map(Files::exists).toList());

        Cleanup full = maintenance.fullGc(HOUR);
        assertEquals(List.of(1L, 1L), List.of(full.tasks(), full.workspaces()));
        assertEquals(preview.kept(), full.kept());
        assertTrue(full.kept().get(needed).contains(Long.toString(idea)), full.kept()::toString);
        assertEquals(List.of(needed, idea), ids(TaskQuery.builder()));
        assertEquals(
                List.of(false, true), directories.stream().map(Files::exists).toList());
    }

    private Run failWithLog(String text) throws IOException {
        Run run = dispatch(1).get(0).run();
        Files.createDirectories(fileOf(run).getParent());
        Files.writeString(fileOf(run), text);
        end(AttemptEnd.exited(run.id(), 1).withLogTail(text));
        return run;
    }

    private Path fileOf(Run run) {
        return BoardInternals.of(board).boardLocation().logFile(run.taskId(), run.number());
    }

    private static String read(Optional<SeekableByteChannel> opened) throws IOException {
        try (SeekableByteChannel file = opened.orElseThrow()) {
            return new String(Channels.newInputStream(file).readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
