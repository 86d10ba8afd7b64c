package io.kanban.cli.command.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Dispatching;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.Attempt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleCommandTest extends CommandTest {
    private static final String PIPELINE = """
            params:
              KANBAN_SCHEDULED_DATE:
              SITE:
            tasks:
              fetch: {run: echo fetch}
              report: {after: [fetch], run: echo report}
            """;

    @Test
    void theHelpLeavesOutTheOptionsThatAScheduleRefuses() {
        String help = kanban("schedule", "set", "--help").ok().out();

        assertTrue(help.contains("--timeout"), help);
        for (String option : List.of("--batch", "--not-before", "--after", "--after-any")) {
            assertFalse(help.contains(option), option);
            kanban("schedule", "set", "nightly", "--every", "1h", option, "1h", "--", "true")
                    .fails(2, "cannot have");
        }
    }

    @Test
    void aScheduleIsSetListedPausedAndRemoved() {
        shell.with("TZ", "Asia/Tokyo")
                .run(
                        "schedule",
                        "set",
                        "sync",
                        "--cron",
                        "0 10 * * *",
                        "--keep",
                        3,
                        "--lane",
                        "io",
                        "--",
                        "echo",
                        "a b")
                .ok();
        Tree shown = kanban("schedule", "show", "sync", "--json").ok().json();
        assertEquals("Asia/Tokyo", shown.get("zone"));
        assertEquals("2030-01-01T01:00:00.000Z", shown.get("next_at"));
        assertEquals(List.of("echo", "a b"), shown.get("task.command"));
        kanban("schedule", "show", "sync").ok().prints("0 10 * * *", "echo 'a b'", "2030-01-01 10:00:00 (in 1h)");

        kanban("schedule", "list").ok().prints("sync", "Asia/Tokyo").says("nothing will fire");
        new Dispatching(board).announce();
        assertEquals("", kanban("schedule", "list").ok().err());

        kanban("schedule", "pause", "sync").ok();
        kanban("schedule", "list").ok().prints("paused");
        assertEquals(
                false,
                kanban("schedule", "resume", "sync", "--json").ok().json().get("paused"));
        kanban("schedule", "rm", "sync").ok();
        kanban("schedule", "show", "sync").fails(5, "no schedule 'sync'");
    }

    @Test
    void nextNeedsNoBoardAndReadsALocalTimeInTheZone() {
        Result next = shell.with("KANBAN_BOARD", folder.resolve("none").toString())
                .run(
                        "schedule",
                        "next",
                        "--cron",
                        "30 2 * * *",
                        "--zone",
                        "America/New_York",
                        "--after",
                        "2027-03-13 02:30",
                        "--count",
                        2);
        assertEquals(
                List.of("2027-03-14T07:00:00Z", "2027-03-15T06:30:00Z"),
                next.ok().lines());

        kanban("schedule", "set", "chore", "--every", "90m").ok();
        assertEquals(
                List.of("2030-01-01T01:30:00Z"),
                kanban("schedule", "next", "chore", "--count", 1).ok().lines());
    }

    @Test
    void aBackfillOfDatesCoversThoseWholeDaysInTheSchedulesZone() {
        kanban("schedule", "set", "n", "--cron", "0 2 * * *", "--zone", "Asia/Tokyo")
                .ok();
        Result first = kanban("schedule", "backfill", "n", "--from", "2029-12-01", "--to", "2029-12-02");
        assertEquals(
                List.of("n@2029-11-30T17:00:00Z", "n@2029-12-01T17:00:00Z"),
                first.ok().lines());
        assertEquals("2029-12-01", board.tasks().get(1).env().get("KANBAN_SCHEDULED_DATE"));
        kanban("schedule", "backfill", "n", "--from", "2029-12-02", "--to", "2029-12-02")
                .ok()
                .says("1 instant");
        assertEquals(
                2,
                kanban("schedule", "backfill", "n", "--from", "2d", "--to", "0s")
                        .ok()
                        .lines()
                        .size());
        kanban("why", 2).ok().prints("one firing at a time");
    }

    @Test
    void theTasksOfAFiringSurviveAnExportAndAnImport() {
        kanban("schedule", "set", "n", "--every", "1h").ok();
        kanban("schedule", "fire", "n").ok().prints("n@2030-01-01T00:00:00Z");
        kanban("schedule", "fire", "n").ok().says("already fired");
        Shell other = shell.with("KANBAN_BOARD", folder.resolve("other").toString());
        other.run("init").ok();
        other.withStdin(kanban("export").ok().out()).run("import", "-").ok();
        other.run("show", 1, "--json").ok().prints("KANBAN_SCHEDULED_AT");
    }

    @Test
    void badInputIsNamedAndSetsNothing() throws IOException {
        Files.writeString(folder.resolve("p.yaml"), PIPELINE);
        Files.writeString(folder.resolve("orphan.jsonl"), "{\"title\": \"t\", \"after\": [\"nobody\"]}\n");
        set().fails(2, "--cron or --every");
        set("--cron", "@daily", "--every", "1h").fails(2, "not both");
        set("--cron", "0 0 30 2 *").fails(2, "never fires");
        set("--every", "500ms").fails(2, "whole number of seconds");
        set("--cron", "@daily", "--zone", "berlin").fails(2, "Europe/Berlin");
        set("--cron", "@daily", "--overlap", "wait").fails(2, "skip, queue, allow");
        set("--cron", "@daily", "--not-before", "1h").fails(2, "start time");
        set("--cron", "@daily", "--file", "p.yaml").fails(2, "p.yaml:3:3", "SITE");
        set("--cron", "@daily", "--file", "none.yaml").fails(2, "cannot read");
        set("--cron", "@daily", "--file", ".").fails(2, "not a regular file");
        set("--cron", "@daily", "--file", "-").fails(2, "stdin");
        set("--cron", "@daily", "--file", "board/board.db").fails(2, "board's own files");
        set("--cron", "@daily", "--file", "orphan.jsonl").fails(5, "nobody");
        set("--cron", "@daily", "--file", "p.yaml", "--timeout", "1h").fails(2, "also set timeout");
        shell.with("TZ", "IST-5:30")
                .run("schedule", "set", "n", "--cron", "@daily")
                .fails(2, "not the name of a time zone");
        kanban("schedule", "load", "p.yaml").fails(2, "only a firing");
        assertEquals(List.of(), board.schedules().list());
        assertEquals(List.of(), all());
    }

    @Test
    void aFiringReadsTheFileAsItIsThenAndOnlyOnce() throws IOException {
        Path file = Files.writeString(folder.resolve("jobs.jsonl"), "{\"title\": \"old\"}\n");
        set("--every", "1h", "--file", "jobs.jsonl", "--env", "SITE=it's $(here)")
                .ok();
        Files.writeString(file, "{\"title\": \"new\"}\n");
        kanban("schedule", "fire", "n").ok();

        runLoader().ok().prints("loaded 1 task");
        kanban("retry", 1, "--force").ok();
        runLoader().ok().prints("already");

        assertEquals(
                List.of("load jobs.jsonl", "new"),
                all().stream().map(Task::title).toList());
        assertEquals(
                Map.of(
                        "SITE", "it's $(here)",
                        "KANBAN_SCHEDULED_AT", "2030-01-01T00:00:00Z",
                        "KANBAN_SCHEDULED_DATE", "2030-01-01"),
                board.tasks().get(2).env());
    }

    @Test
    void aFiringThatCannotReadItsFileFailsAtOnceAndCanBeRetried() throws IOException {
        Path file = Files.writeString(folder.resolve("p.yaml"), PIPELINE);
        set("--every", "1h", "--file", "p.yaml", "--env", "SITE=a").ok();
        Files.delete(file);
        kanban("doctor").prints("cannot read its file");
        kanban("schedule", "fire", "n").ok();

        runLoader().fails(2, "cannot read");
        assertEquals(TaskStatus.FAILED, board.tasks().get(1).status());
        assertTrue(board.tasks().get(1).lastError().orElseThrow().contains("p.yaml"));

        Files.writeString(file, PIPELINE);
        clock.advance(Duration.ofMinutes(1));
        kanban("retry", "--failed").ok();
        runLoader().ok();
        assertEquals(
                TaskStatus.TODO,
                board.tasks().get("n@2030-01-01T00:00:00Z/report").status());
    }

    @Test
    void aScheduleFollowsAMovedProjectAndIsKeptByACopy() throws IOException {
        Path before = Files.createDirectory(folder.resolve("before"));
        Files.writeString(before.resolve("p.yaml"), PIPELINE);
        Shell project = shell.with("KANBAN_BOARD", null).withDirectory(before);
        project.run("init").ok();
        project.run("schedule", "set", "n", "--every", "1h", "--file", "p.yaml", "--env", "SITE=a")
                .ok();
        project.run("schedule", "fire", "n").ok();

        Path after = Files.move(before, folder.resolve("after"));
        Tree moved = project.withDirectory(after)
                .run("schedule", "show", "n", "--json")
                .ok()
                .json();
        assertEquals(after.resolve("p.yaml").toString(), moved.get("file"));

        project.withDirectory(after).run("copy", "--to", folder.resolve("copy")).ok();
        Tree copied = kanban("schedule", "show", "n", "--json", "--board", folder.resolve("copy"))
                .ok()
                .json();
        assertEquals(moved.value(), copied.value());
    }

    private Result set(Object... options) {
        return kanban(Stream.concat(Stream.of("schedule", "set", "n"), Stream.of(options))
                .toArray());
    }

    /** Runs the next task's command as the dispatcher would. */
    private Result runLoader() throws IOException {
        Dispatching dispatcher = new Dispatching(board);
        Attempt attempt = dispatcher.start("");
        Result result = shell.with("KANBAN_TASK", "" + attempt.task().id())
                .with("KANBAN_TOKEN", attempt.token())
                .run(attempt.task().command().stream().skip(1).toArray());
        dispatcher.end(attempt, result.exit());
        return result;
    }

    private List<Task> all() {
        return board.tasks().list(TaskQuery.builder().build()).toList();
    }
}
