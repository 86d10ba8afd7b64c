package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the two kinds of keeper do alike, and what the one in Python saves. */
class KeeperProgramsTest extends DispatcherTestBase {
    private static final String PRINT_KEEPERS_CHILDREN = "pgrep -P $PPID | grep -vx $$";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theVariableChoosesTheShell(boolean shell) throws IOException {
        assumeProgram("python3");
        long id = add(shell("cat /proc/$PPID/comm"));
        runAll(withShellKeeper(dispatcher(), shell));
        assertEquals(shell ? "sh\n" : "python3\n", log(id));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aScriptRunsAsInAShell(boolean shell) throws IOException {
        long plain = add(shell("true").command(List.of(script("plain", "echo \"$1\""), "a b")));
        long orphan = add(shell("true").command(List.of(script("orphan", "#!/no/such/interpreter"))));
        runAll(withShellKeeper(dispatcher(), shell));
        assertEquals("a b\n", log(plain));
        assertEquals(List.of("failed"), outcomes(orphan));
        assertEquals(127, run(orphan).exitCode().orElseThrow());
        assertContains(log(orphan), "orphan");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void variablesThatTogetherAreTooLongFailTheSpawn(boolean shell) throws IOException {
        Map<String, String> large =
                new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "KANBAN_SHELL_KEEPER", shell ? "1" : ""));
        // A shell cannot hold such names, so they reach the worker with its job. Linux allows 6 MiB at most.
        for (int i = 0; i < 70; i++) {
            large.put("large." + i, "x".repeat(100_000));
        }
        long id = add(shell("true"));
        runAll(dispatcher().environment(large));
        assertEquals(List.of("spawn_failed"), outcomes(id));
        assertContains(log(id), "too long");
    }

    @Test
    void pythonsOwnVariablesReachTheWorkerAndNotTheKeeper() throws IOException {
        assumeProgram("python3");
        long id = add(shell("cat /proc/$PPID/comm; echo $PYTHONHOME ${LC_CTYPE-unset}; yes | head -1"));
        runAll(dispatcher().environment(Map.of("PATH", "/usr/bin:/bin", "PYTHONHOME", "/nowhere")));
        // Python also sets LC_CTYPE and ignores SIGPIPE, in which case yes would complain.
        assertEquals("python3\n/nowhere unset\ny\n", log(id));
    }

    @Test
    void oneCopierServesJobAfterJob() throws IOException {
        assumeProgram("python3");
        assumeProgram("pgrep");
        for (int i = 0; i < 10; i++) {
            add(shell(PRINT_KEEPERS_CHILDREN + " >> copiers"));
        }
        runAll(dispatcher().workers(1));
        // A keeper replaces a copier that a busy machine has kept waiting.
        assertNotEquals(10, Set.copyOf(awaitLines("copiers", 10)).size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKilledCopierIsNotedAndCostsNoOtherTaskItsLog(boolean shell) throws IOException {
        assumeProgram("pgrep");
        long first = add(shell("kill -9 $(" + PRINT_KEEPERS_CHILDREN + ")"));
        long second = add(shell("echo second"));
        runAll(withShellKeeper(dispatcher().workers(1), shell));
        assertEquals(TaskStatus.DONE, task(first).status());
        eventually().untilAsserted(() -> assertContains(log(first), "output is missing"));
        assertEquals("second\n", log(second));
    }

    private String script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), text + "\n");
        file.toFile().setExecutable(true);
        return file.toString();
    }
}
