package io.kanban.it.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What only a real process shows: pipes, class loading and shells. */
class CommandProcessIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aClosedPipeEndsAListQuietly() {
        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            board.tasks()
                    .createAll(Collections.nCopies(
                            1_000, NewTask.titled("x".repeat(500)).build()));
        }

        Result result = sandbox.shell("set -o pipefail; kanban list | head -1").ok();

        assertTrue(result.out().startsWith("ID "), result::toString);
        assertEquals("", result.err());
    }

    @Test
    void aCommandLoadsNothingOfTheOthers() throws IOException {
        sandbox.jvm("-Xlog:class+load:file=classes.txt")
                .with("io.kanban.cli.Main", "create", "x")
                .ok();

        String loaded = Files.readString(sandbox.dir().resolve("classes.txt"));

        assertTrue(loaded.contains("CreateCommand"));
        for (String unwanted : List.of(
                "ListCommand",
                "javalin",
                "modelcontextprotocol",
                "commons.csv",
                "ch.qos.logback",
                "org.postgresql",
                "JsonFactory")) {
            assertFalse(loaded.contains(unwanted), unwanted);
        }
    }

    @Test
    void onlyAPipelineLoadsTheYamlLibrary() throws IOException {
        sandbox.write("tasks.csv", "Task,Owner\nPack,ann\n");
        sandbox.jvm("-Xlog:class+load:file=classes.txt")
                .with("io.kanban.cli.Main", "import", "tasks.csv")
                .ok();

        String loaded = Files.readString(sandbox.dir().resolve("classes.txt"));

        assertTrue(loaded.contains("commons.csv"));
        assertFalse(loaded.contains("snakeyaml"));
    }

    @Test
    void bytesThatAreNotUtf8AreRefusedAndNotAltered() {
        Result refused =
                sandbox.shell("kanban create -- ls $'caf\\xe9' ''").run().expect(2);
        Result kept = sandbox.shell("kanban create --json -- ls $'\\xef\\xbf\\xbd' ''")
                .ok();

        assertTrue(refused.err().contains("not UTF-8"), refused::toString);
        assertTrue(kept.out().contains("[\"ls\",\"\uFFFD\",\"\"]"), kept::toString);
    }

    @Test
    void bashCompletes() {
        String script = """
                eval "$(kanban completion bash)"
                try() { COMP_WORDS=(kanban "$@"); COMP_CWORD=$#; _kanban; echo "${COMPREPLY[*]}"; }
                """;

        assertCompletes(sandbox.shell(script + TRIES).ok());
    }

    @Test
    void zshCompletes() {
        String script = """
                compdef() { :; }
                _files() { echo; }
                compadd() { shift; echo ${(M)@:#${words[CURRENT]}*}; }
                eval "$(kanban completion zsh)"
                try() { words=(kanban "$@"); CURRENT=$#words; _kanban; }
                """;
        sandbox.write("try.zsh", script + TRIES);

        assertCompletes(sandbox.shell(Programs.require("zsh") + " -f try.zsh").ok());
    }

    @Test
    void zshNeedsNoCompinitBeforehand() {
        sandbox.write("bare.zsh", "eval \"$(kanban completion zsh)\"; echo $_comps[kanban]");

        assertEquals(
                "_kanban",
                sandbox.shell(Programs.require("zsh") + " -f bare.zsh").ok().text());
    }

    private static final String TRIES = """
            try cre
            try --board list lane pa
            try lane set x --mu
            try list --status re
            try attach 1 ''
            """;

    private static void assertCompletes(Result result) {
        assertEquals("create\npause\n--must-report\nready review\n\n", result.out(), result::toString);
    }
}
