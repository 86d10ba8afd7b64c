package io.kanban.benchmark;

import static io.kanban.benchmark.Entrant.KANBAN;
import static io.kanban.benchmark.Entrant.RELEASE_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.it.compatibility.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Whether import, export and list take linear time and bounded memory, and how they compare with release 1's. */
final class TransferRow {
    /** Ten times the tasks may take this many times as long, which leaves a fifth for noise and deeper indexes. */
    private static final double LINEAR = 12;

    private static final List<String> READERS = List.of("export", "list");
    private static final long LOOK_MILLIS = 10;

    private final Sandbox sandbox;

    private TransferRow(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    static List<Figure> measure(Bench bench) throws Exception {
        return new TransferRow(bench.sandbox()).compare(bench.scale().of(1_000_000));
    }

    private List<Figure> compare(int count) throws Exception {
        Samples small = transfer(count / 10);
        Samples large = transfer(count);
        Backlog.WAITING.write(sandbox, count / 2);
        double locked = secondsLocked(Release.today(), KANBAN);
        double lockedEarlier = secondsLocked(Release.first(), RELEASE_1);
        // Today's build is quicker at filling up release 1's board, and leaves its format alone. One key is there.
        Backlog.WAITING.write(sandbox, count - count / 2 + 1);
        Bench.seconds(sandbox.kanban("import", Backlog.FILE, "--board", RELEASE_1));
        Samples earlier = read(Release.first(), RELEASE_1, count);

        List<Figure> figures = new ArrayList<>();
        String inHeap = "` of " + Figure.number(count) + " in a 256 MB heap";
        for (String verb : List.of("import", "export", "list")) {
            String fewer = "of " + Figure.number(count / 10.0);
            figures.add(
                    Figure.atMost(LINEAR, "`" + verb + inHeap, " s", large.median(verb), fewer, small.median(verb)));
        }
        for (String verb : READERS) {
            figures.add(Figure.atMost(
                    1.0 / 3, "`" + verb + inHeap, " s", large.median(verb), RELEASE_1, earlier.median(verb)));
        }
        String work = "How long an import of " + Figure.number(count / 2.0) + " holds the write lock";
        figures.add(Figure.atMost(0.5, work, " s", locked, RELEASE_1, lockedEarlier));
        return figures;
    }

    private Samples transfer(int count) throws IOException {
        String board = "board" + count;
        double importing = Bench.seconds(inSmallHeap(Backlog.WAITING.importer(sandbox, board, count)));
        Samples seconds = read(Release.today(), board, count);
        seconds.add("import", importing);
        return seconds;
    }

    private Samples read(Release release, String board, int count) throws IOException {
        Samples seconds = new Samples();
        for (String verb : READERS) {
            Command command =
                    sandbox.shell("set -o pipefail; kanban " + verb + " --board '" + board + "' | wc -l >lines");
            seconds.add(verb, Bench.seconds(inSmallHeap(release.onPathOf(command))));
            long lines = Long.parseLong(
                    Files.readString(sandbox.dir().resolve("lines")).strip());
            assertTrue(lines >= count, verb + " printed " + lines + " lines");
        }
        return seconds;
    }

    /** Imports into a new board, and watches the kernel's list of locks. SQLite's is byte 120 of the -shm file. */
    private double secondsLocked(Release release, String board) throws IOException, InterruptedException {
        release.kanban(sandbox, "init", "--board", board).ok();
        Background importer = inSmallHeap(release.kanban(sandbox, "import", Backlog.FILE, "--board", board))
                .start()
                .closeInput();
        Pattern writeLock = Pattern.compile("WRITE " + importer.pid() + " \\S+ 120 ");
        long nanos = 0;
        for (long last = System.nanoTime(); importer.isAlive(); ) {
            Thread.sleep(LOOK_MILLIS);
            boolean locked =
                    writeLock.matcher(Files.readString(Path.of("/proc/locks"))).find();
            long now = System.nanoTime();
            nanos += locked ? now - last : 0;
            last = now;
        }
        importer.finish().expect(0);
        assertTrue(nanos > 0, "the write lock was never seen");
        return nanos / 1e9;
    }

    private static Command inSmallHeap(Command command) {
        return command.env("KANBAN_JAVA_OPTS", "-Xmx256m");
    }
}
