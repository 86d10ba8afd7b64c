package io.kanban.cli.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A mistyped name is pointed out, and a hint leads somewhere. */
class MistakesTest extends CommandTest {
    @Test
    void aBatchThatDoesNotExistGetsANotice() {
        kanban("create", "word", "--batch", "nightly").ok();
        assertEquals(
                "[]",
                kanban("list", "--batch", "nope", "--json")
                        .ok()
                        .says("no batch 'nope'")
                        .out()
                        .strip());
        kanban("list", "--batch", "nope", "--ids").ok().says("no batch 'nope'");
        kanban("search", "word", "--batch", "nope").ok().says("no batch 'nope'");
        assertEquals(
                "",
                kanban("list", "--batch", "nightly", "--status", "done").ok().err());
    }

    @Test
    void pausingOrResumingTheWrongLaneIsPointedOutEveryTime() {
        kanban("lane", "pause", "early").ok().says("warning", "lane early has no tasks");
        kanban("create", "x", "--lane", "images").ok();
        for (int i = 0; i < 2; i++) {
            kanban("lane", "pause", "imgaes").ok().says("warning", "did you mean images?", "kanban lane resume imgaes");
        }
        assertEquals("", kanban("lane", "pause", "images").ok().err());
        kanban("lane", "resume", "imgaes").ok().says("warning", "did you mean images?");
        assertEquals("", kanban("lane", "resume", "images").ok().err());
    }

    @Test
    void runOfAnEndedBatchNamesOnlyARetryThatWouldWork() throws IOException {
        Files.writeString(folder.resolve("jobs.jsonl"), "{\"key\":\"k\",\"title\":\"t\"}");
        kanban("import", "jobs.jsonl", "--batch", "b").ok();
        kanban("cancel", "b/k").ok();
        Result cancelled = kanban("run", "jobs.jsonl", "--batch", "b").fails(4, "kanban retry --batch b`");
        assertFalse(cancelled.err().contains("--failed"), cancelled::err);

        kanban("retry", "--batch", "b").ok();
        kanban("complete", "b/k").ok();
        Result done = kanban("run", "jobs.jsonl", "--batch", "b").fails(4, "another --batch");
        assertFalse(done.err().contains("retry"), done::err);
    }
}
