package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a worker is given. */
class WorkerStartTest extends DispatcherTestBase {
    @Test
    void argumentsArriveUnchanged() throws IOException {
        List<String> words = List.of(
                "", "a b", "it's", "$HOME `id` $(id)", "*", "two\nlines", "; }", "--", "é☃😀\u0081", "\\", "@file");
        List<String> argv = new ArrayList<>(List.of("printf", "[%s]"));
        argv.addAll(words);
        long id = add(shell("true").command(argv));
        runAll();
        assertEquals(words.stream().map(word -> "[" + word + "]").collect(Collectors.joining()), log(id));
    }

    @Test
    void aBuiltInsNameMeansTheProgram() {
        long id = add(shell("true").command(List.of("exit", "0")));
        runAll();
        assertContains(task(id).lastError().orElseThrow(), "'exit' was not found");
    }

    @Test
    void theEnvironmentIsTheDispatchersAndTheTasks() throws IOException {
        long id = add(shell("true")
                .command(List.of("env"))
                .env("OWN", "it's mine")
                .env("BOTH", "task")
                .env("OPTIND", "x"));
        long next = add(shell("true").command(List.of("env")));
        Map<String, String> given = new HashMap<>(Map.of(
                "PATH",
                "/usr/bin:/bin",
                "BOTH",
                "dispatcher",
                "odd.name",
                "kept",
                "KANBAN_PAYLOAD_FILE",
                "stale",
                "kanban_file",
                "mine"));
        given.putAll(keeperChoice());
        runAll(dispatcher().workers(1).environment(given).launcherDirectory(folder.resolve("bin")));

        Map<String, String> seen = variables(id);
        assertFalse(seen.remove("KANBAN_TOKEN").isEmpty());
        assertFalse(seen.remove("KANBAN_RUN_MARK").isEmpty());
        seen.keySet().removeAll(Set.of("_", "SHLVL", "KANBAN_SHELL_KEEPER"));
        assertEquals(
                new TreeMap<>(Map.ofEntries(
                        Map.entry("PATH", folder + "/bin:/usr/bin:/bin"),
                        Map.entry("PWD", folder.toString()),
                        Map.entry("OWN", "it's mine"),
                        Map.entry("BOTH", "task"),
                        Map.entry("OPTIND", "x"),
                        Map.entry("odd.name", "kept"),
                        Map.entry("kanban_file", "mine"),
                        Map.entry("KANBAN_BOARD", board.location()),
                        Map.entry("KANBAN_TASK", Long.toString(id)),
                        Map.entry("KANBAN_ATTEMPT", "1"),
                        Map.entry("KANBAN_BATCH", ""),
                        Map.entry("KANBAN_KEY", ""),
                        Map.entry("KANBAN_RESULT_FILE", board.location() + "/run/1.result"),
                        Map.entry("KANBAN_WORKSPACE", folder.toString()))),
                seen);
        assertEquals("dispatcher", variables(next).get("BOTH"));
        assertNull(variables(next).get("OWN"));
    }

    /** The variables that choose the kind of keeper, for a test that gives the dispatcher an environment. */
    Map<String, String> keeperChoice() {
        return Map.of();
    }

    private Map<String, String> variables(long id) throws IOException {
        Map<String, String> variables = new TreeMap<>();
        log(id).lines().map(line -> line.split("=", 2)).forEach(pair -> variables.put(pair[0], pair[1]));
        return variables;
    }

    @Test
    void itLeadsASessionWithNoInputAndBothStreamsInItsLog() throws IOException {
        long id = add(
                shell("cat; echo out; echo err >&2; set -- $(cat /proc/$$/stat); echo $1 $6; readlink /proc/$$/fd/0"));
        runAll();
        long pid = run(id).pid().orElseThrow();
        assertEquals("out\nerr\n" + pid + " " + pid + "\n/dev/null\n", log(id));
    }

    @Test
    void oneKeeperServesASlotsWorkersInTurn() throws IOException {
        for (int i = 0; i < 10; i++) {
            add(shell("echo $PPID >> parents; sleep 0.02"));
        }
        runAll(dispatcher().workers(1));
        assertEquals(1, Set.copyOf(awaitLines("parents", 10)).size());
    }

    @Test
    void noSignalIsBlocked() throws IOException {
        long id = add(shell("true").command(List.of("grep", "SigBlk", "/proc/self/status")));
        runAll();
        assertEquals("SigBlk:\t0000000000000000\n", log(id));
    }

    @Test
    void thePayloadIsAFileThatGoesWithTheAttempt() throws IOException {
        long id = add(shell("cat \"$KANBAN_PAYLOAD_FILE\"").payload("naïve\n'x'"));
        runAll();
        assertEquals("naïve\n'x'", log(id));
        try (Stream<Path> left = Files.list(boardLocation().runState())) {
            assertEquals(
                    List.of(),
                    left.filter(file -> !file.toString().contains("witness-")).toList());
        }
    }

    @Test
    void aLaneGivesItsCommandAndDirectory() throws IOException {
        board.lanes().set("l", lane -> lane.command(List.of("pwd")).cwd(folder));
        long id = add(NewTask.titled("by lane").lane("l"));
        long byHand = add(NewTask.titled("no command"));
        runAll();
        assertEquals(folder + "\n", log(id));
        assertEquals(TaskStatus.READY, task(byHand).status());
    }

    @Test
    void aRelativeProgramIsFoundFromTheTasksDirectory() throws IOException {
        Files.writeString(folder.resolve("-job"), "#!/bin/sh\necho ran\n")
                .toFile()
                .setExecutable(true);
        long direct = add(shell("true").command(List.of("./-job")));
        long searched = add(shell("true").command(List.of("-job")).env("PATH", folder.toString()));
        runAll();
        assertEquals("ran\nran\n", log(direct) + log(searched));
    }

    @Test
    void itServesOnlyItsLanesAndBatch() {
        long served = add(shell("true").lane("a").batch("b"));
        long otherLane = add(shell("true").lane("z").batch("b"));
        long otherBatch = add(shell("true").lane("a"));
        runAll(dispatcher().lane("a").batch("b"));
        assertEquals(
                List.of(TaskStatus.DONE, TaskStatus.READY, TaskStatus.READY),
                Stream.of(served, otherLane, otherBatch)
                        .map(id -> task(id).status())
                        .toList());
    }
}
