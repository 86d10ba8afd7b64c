package io.kanban.it.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Input that is within its limit in bytes fits in a small heap, whatever its shape. */
class LargeInputIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Command inHeap(int mebibytes, String... arguments) {
        return sandbox.kanban(arguments).env("KANBAN_JAVA_OPTS", "-Xmx" + mebibytes + "m");
    }

    @Test
    void aSearchMayMatchMoreTextThanTheHeapHolds() {
        String text = "needle" + " ".repeat(1_000_000);
        try (Board board = Kanban.at(sandbox.board()).openOrCreate()) {
            for (int i = 0; i < 50; i++) {
                board.tasks()
                        .create(NewTask.titled("large").body(text).payload(text).build());
            }
        }
        assertEquals(1 + 50, inHeap(80, "search", "needle").ok().lines().size());
    }

    static Stream<Arguments> rows() {
        String members = IntStream.range(0, 499_000)
                .mapToObj(i -> "\"" + Integer.toString(i, 36) + "\":\"a\"")
                .collect(Collectors.joining(","));
        String nested = "{\"a\":".repeat(90) + "[[0]]" + "}".repeat(90) + ",";
        return Stream.of(
                Arguments.of("objects", "1,000,000", payload("[" + "{},".repeat(2_700_000) + "0]")),
                Arguments.of("nested objects", "1,000,000", payload("[" + nested.repeat(15_000) + "0]")),
                Arguments.of("members", "1 MiB", payload("{" + members + "}")),
                Arguments.of("items of a cell", "1,000,000", "title,labels\nx," + "a;".repeat(4_000_000)),
                Arguments.of("cells", "100,000 cells", "title,labels\nx," + "a,".repeat(4_000_000)));
    }

    private static String payload(String json) {
        return "{\"title\":\"x\",\"payload\":" + json + "}";
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void aRowOfManySmallPartsIsRefusedByItsLimit(String shape, String limit, String row) {
        Result refused = inHeap(128, "import", "-").stdin(row).run().expect(2);
        assertTrue(refused.err().contains(limit), () -> shape + ": " + refused);
    }

    @Test
    void theDensestPayloadIsAccepted() {
        String densest = "[" + "0,".repeat(524_286) + "0]";
        inHeap(128, "import", "-").stdin(payload(densest)).ok();
        assertEquals(List.of("1"), sandbox.kanban("list", "--ids").ok().lines());
    }
}
