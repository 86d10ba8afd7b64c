package io.kanban.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.TaskStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class LogCapTest extends DispatcherTestBase {
    private static final long CAP = 64L << 20;
    private static final String FLOOD = "echo first; head -c 100M /dev/zero; echo; echo nearly last; ";

    @Test
    void theLogIsCutWhileTheWorkerRunsOnUndisturbed() throws IOException {
        long id = add(shell(FLOOD + "echo > printed; " + UNTIL_RELEASED + "; echo last"));
        start();
        awaitLines("printed", 1);
        eventually().until(() -> Files.size(boardLocation().logFile(id, 1)) <= CAP);
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertCut(id, "last\n");
    }

    @Test
    void whatWasPrintedWithNoDispatcherIsCutByTheNext() throws IOException {
        long id = add(shell(UNTIL_RELEASED + "; " + FLOOD + "echo last"));
        Dispatcher first = start();
        awaitWorker(id);
        first.close();
        release();
        eventually().until(() -> phase(id).exit() != null);
        runAll();
        assertCut(id, "\0\nnearly last\nlast\n");
    }

    private void assertCut(long id, String end) throws IOException {
        try (RandomAccessFile log =
                new RandomAccessFile(boardLocation().logFile(id, 1).toFile(), "r")) {
            assertTrue(log.length() <= CAP && log.length() > CAP / 4, log.length() + " bytes");
            assertEquals("first\n\0", text(log, 0, 7));
            assertContains(text(log, CAP / 4, 100), "MiB cut here");
            assertEquals(end, text(log, log.length() - end.length(), end.length()));
        }
    }

    private static String text(RandomAccessFile file, long from, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(from);
        file.readFully(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    @Test
    void aLogThatItsWorkerEmptiesSaysSo() throws IOException {
        long id = add(shell("echo a long first line; " + UNTIL_RELEASED + "; echo x >board/logs/1/1.log"));
        start();
        awaitWorker(id);
        awaitAnotherTask();
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertContains(log(id), "earlier output is gone");
    }
}
