package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A job behaves as it does when typed in a shell, however its dispatcher was started. */
class LikeAShellTest extends DispatcherTestBase {
    /** A dispatcher in a process of its own, for the board at the given path. */
    static final class Host {
        public static void main(String[] arguments) {
            try (var board = Kanban.open(Path.of(arguments[0]));
                    Dispatcher dispatcher = Dispatcher.on(board).start()) {
                dispatcher.awaitIdle(PATIENCE);
            }
        }
    }

    @Test
    void signalsThatTheDispatcherIgnoresReachAWorker() throws Exception {
        List<String> signals = List.of("HUP", "INT", "QUIT", "USR1", "TERM");
        List<Long> ids = signals.stream()
                .map(name -> add(shell("ulimit -c 0; kill -" + name + " $$")))
                .toList();
        Process host = new ProcessBuilder(
                        "sh",
                        "-c",
                        "trap '' " + String.join(" ", signals) + "; exec \"$@\"",
                        "sh",
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Host.class.getName(),
                        board.location())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("host.log").toFile())
                .start();
        assertEquals(0, host.waitFor(), Files.readString(folder.resolve("host.log")));
        assertEquals(
                List.of(129, 130, 131, 138, 143),
                ids.stream().map(id -> run(id).exitCode().orElseThrow()).toList());
    }

    @Test
    void whatWasMeantForTheDispatchersOwnProcessIsNotPassedOn() throws IOException {
        Map<String, String> given = new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "GIT_SSH", "kept"));
        Stream.of("DIR", "WORK_TREE", "INDEX_FILE", "PREFIX", "QUARANTINE_PATH", "AUTHOR_DATE", "CONFIG_PARAMETERS")
                .forEach(name -> given.put("GIT_" + name, "the hook's"));
        given.put("LISTEN_FDS", "1");
        long id = add(shell("env | grep -E '^(GIT|LISTEN)_' | sort").env("GIT_WORK_TREE", "own"));
        runAll(dispatcher().environment(given));
        assertEquals("GIT_SSH=kept\nGIT_WORK_TREE=own\n", log(id));
    }

    @Test
    void itHasNoDescriptorOfItsKeepersButTheWitness() throws IOException {
        long id = add(shell("for n in 3 4 5 6 7 8 9; do [ ! -e /proc/$$/fd/$n ] || echo $n; done"));
        runAll();
        assertEquals("9\n", log(id));
    }

    @Test
    void shellTextMayBeLongerThanAnArgument() throws IOException {
        String padding = "# " + "é".repeat(100_000) + "\n";
        long id = add(shell(padding + "cat; echo $0 $#").verify(padding + "echo checked; exit 3"));
        runAll();
        assertEquals("sh 0\n[kanban] verifying\nchecked\n", log(id));
        assertContains(task(id).lastError().orElseThrow(), "exit code 3");
        try (Stream<Path> left = Files.list(boardLocation().runState())) {
            assertEquals(1, left.count(), "only the witness");
        }
    }

    @Test
    void anArgumentThatNoProgramCanBeGivenIsRefused() {
        String longest = "x".repeat(131_071);
        long id = add(shell("true").command(List.of("true", longest)));
        runAll();
        assertEquals(TaskStatus.DONE, task(id).status());
        assertThrows(InvalidInputException.class, () -> shell("true").command(List.of("true", longest + "x")));
    }

    @Test
    void aVariableThatNoProgramCanBeGivenFailsItsTaskOnce() {
        String longest = "x".repeat(131_071 - "BIG=".length());
        long fits = add(shell("true").env("BIG", longest));
        long id = add(shell("true").env("BIG", longest + "x").maxAttempts(3).backoff(Duration.ZERO));
        runAll();
        assertEquals(TaskStatus.DONE, task(fits).status());
        assertEquals(TaskStatus.FAILED, task(id).status());
        assertEquals(1, board.tasks().runs(id).size());
        assertContains(task(id).lastError().orElseThrow(), "the variable BIG");
    }

    @Test
    void aMissingProgramsErrorNamesThePathAndTheRemedy() {
        long id = add(shell("true").command(List.of("only-mine")));
        long own = add(shell("true").command(List.of("only-mine")).env("PATH", "/opt/none"));
        runAll(dispatcher().environment(Map.of("PATH", "/usr/bin:/bin")));
        assertContains(task(id).lastError().orElseThrow(), "the dispatcher's PATH, /usr/bin:/bin");
        assertContains(task(id).lastError().orElseThrow(), "--env PATH=");
        assertContains(task(own).lastError().orElseThrow(), "the task's PATH, /opt/none");
    }

    @Test
    void aDeathBySignalIsNamed() {
        long killed = add(shell("kill -9 $$"));
        long verified = add(shell("true").verify("ulimit -c 0; kill -SEGV $$"));
        long plain = add(shell("exit 200"));
        runAll();
        assertContains(task(killed).lastError().orElseThrow(), "signal 9 (SIGKILL)");
        assertContains(task(killed).lastError().orElseThrow(), "memory");
        assertContains(task(verified).lastError().orElseThrow(), "signal 11 (SIGSEGV)");
        assertEquals("exit code 200", task(plain).lastError().orElseThrow());
    }
}
