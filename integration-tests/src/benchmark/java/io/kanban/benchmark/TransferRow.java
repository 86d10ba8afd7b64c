package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** Whether import, export and list take linear time and bounded memory. */
final class TransferRow {
    /** Ten times the tasks may take this many times as long, which leaves a fifth for noise and deeper indexes. */
    private static final double LINEAR = 12;

    private TransferRow() {}

    static List<Figure> measure(Bench bench) throws IOException {
        int count = bench.scale().of(100_000);
        Samples small = transfer(bench.sandbox(), count);
        Samples large = transfer(bench.sandbox(), count * 10);
        return Stream.of("import", "export", "list")
                .map(verb -> Figure.atMost(
                        LINEAR,
                        "`" + verb + "` of " + Figure.number(count * 10) + " in a 256 MB heap",
                        " s",
                        large.median(verb),
                        "of " + Figure.number(count),
                        small.median(verb)))
                .toList();
    }

    private static Samples transfer(Sandbox sandbox, int count) throws IOException {
        String board = "board" + count;
        Samples seconds = new Samples();
        seconds.add("import", inSmallHeap(Backlog.WAITING.importer(sandbox, board, count)));
        for (String verb : List.of("export", "list")) {
            seconds.add(
                    verb,
                    inSmallHeap(sandbox.shell(
                            "set -o pipefail; kanban " + verb + " --board " + board + " | wc -l >lines")));
            long lines = Long.parseLong(
                    Files.readString(sandbox.dir().resolve("lines")).strip());
            assertTrue(lines >= count, verb + " printed " + lines + " lines");
        }
        return seconds;
    }

    private static double inSmallHeap(Command command) {
        return Bench.seconds(command.env("KANBAN_JAVA_OPTS", "-Xmx256m"));
    }
}
