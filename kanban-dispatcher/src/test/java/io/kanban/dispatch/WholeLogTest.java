package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.TaskStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A log holds all that its attempt printed, in order, and nothing of another's. */
class WholeLogTest extends DispatcherTestBase {
    private static final String REOPENS =
            "echo one; echo two >/dev/stderr; echo three >/dev/stdout; echo four | tee /dev/stderr; printf five";
    private static final String PRINTED = "one\ntwo\nthree\nfour\nfour\nfive";

    @Test
    void reopeningAnOutputLosesNothing() throws IOException {
        long id = add(shell(REOPENS).verify("echo six >/dev/stderr"));
        runAll();
        assertEquals(PRINTED + "\n[kanban] verifying\nsix\n", log(id));
    }

    @Test
    void itIsWholeWithNoDispatcher() throws IOException {
        long id = add(shell("echo zero; " + UNTIL_RELEASED + "; " + REOPENS));
        Dispatcher first = start();
        awaitWorker(id);
        first.close();
        release();
        eventually().until(() -> phase(id).exit() != null && log(id).endsWith("five"));
        assertEquals("zero\n" + PRINTED, log(id));
    }

    @Test
    void itIsWholeWithNoKeeper() throws IOException {
        long id = add(shell("echo zero; " + UNTIL_RELEASED + "; " + REOPENS));
        start();
        awaitWorker(id);
        kill(phase(id).keeper().pid());
        release();
        awaitStatus(id, TaskStatus.FAILED);
        eventually().until(() -> log(id).endsWith("five"));
        assertEquals("zero\n" + PRINTED, log(id));
    }

    @Test
    void aLogThatHasBecomeALinkToALockIsNotOpened() throws IOException {
        long id = add(shell("ln -sf \"$KANBAN_BOARD/dispatcher.lock\" \"$KANBAN_BOARD/logs/$KANBAN_TASK/1.log\"")
                .verify("false")
                .maxAttempts(1));
        runAll();
        assertEquals(
                "", Files.readString(boardLocation().dispatcherLock()).replaceFirst("(?s).*\nprocess [^\n]*\n", ""));
        assertFalse(task(id).lastError().orElseThrow().contains("kanban-lock"));
    }

    @Test
    void everyByteIsThereWhenTheTaskIsDone() throws IOException {
        byte[] bytes = new byte[1 << 20];
        new Random(1).nextBytes(bytes);
        Files.write(folder.resolve("bytes"), bytes);
        start();
        for (int i = 0; i < 10; i++) {
            long id = add(shell("cat bytes"));
            awaitStatus(id, TaskStatus.DONE);
            assertArrayEquals(bytes, Files.readAllBytes(boardLocation().logFile(id, 1)));
        }
    }

    @Test
    void whatOutlivesItsTaskWritesToThatTasksLog() throws IOException {
        assumeProgram("setsid");
        long first = add(shell("env -u KANBAN_RUN_MARK setsid -f sh -c 'echo > away; " + UNTIL_RELEASED
                + "; echo late >/dev/stderr'; until [ -e away ]; do sleep 0.02; done; echo early"));
        long second = add(shell("echo second; until [ -e seen ]; do sleep 0.02; done"));
        try {
            start(dispatcher().workers(1));
            awaitWorker(second);
        } finally {
            release();
        }
        eventually().until(() -> log(first).endsWith("late\n"));
        Files.createFile(folder.resolve("seen"));
        awaitStatus(second, TaskStatus.DONE);
        assertEquals(List.of("early\nlate\n", "second\n"), List.of(log(first), log(second)));
    }

    @Test
    void aLogOnAFullDiskNeitherBlocksNorKillsItsWorker() throws IOException {
        long id = add(shell("head -c 1000000 /dev/zero"));
        Files.createDirectories(boardLocation().logFile(id, 1).getParent());
        Files.createSymbolicLink(boardLocation().logFile(id, 1), Path.of("/dev/full"));
        long next = add(shell("echo next"));
        runAll(dispatcher().workers(1));
        assertEquals(TaskStatus.DONE, task(id).status());
        assertEquals("next\n", log(next));
    }
}
