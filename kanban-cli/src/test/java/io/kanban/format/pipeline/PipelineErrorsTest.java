package io.kanban.format.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.kanban.KanbanException;
import io.kanban.format.field.Dates;
import io.kanban.format.row.RowDecoder;
import io.kanban.format.time.Zone;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Each mistake in a pipeline gets its line, its column, its cause and a fix. */
class PipelineErrorsTest {
    private static final String TASK = "tasks:\n  a:\n";

    @Test
    void anErrorShowsTheLine() {
        KanbanException error = error(TASK + "    run: echo note: done\n");

        assertEquals("p.yaml:3:19: a colon and a space start a mapping, and none can start here", error.getMessage());
        assertEquals(
                "  3 |     run: echo note: done\n    |                   ^\n" + YamlSyntax.QUOTE,
                error.hint().orElseThrow());
    }

    @TestFactory
    Stream<DynamicTest> syntax() {
        return Stream.of(
                refused("tasks:\n\ta: {run: x}", "2:1", "tab", "Use spaces"),
                refused(TASK + "    run: 'echo\n  b: {}", "3:10", "never closed"),
                refused(TASK + "    run: \"grep \\d\"", "3:17", "backslash", "single quotes"),
                refused(TASK + "    run: \"$X\" y", "3:15", "after its closing quote"),
                refused(TASK + "    run: [ -f x ] && y", "3:", "single quotes"),
                refused(TASK + "    run: [ -f x ]", "3:10", "run must be text, not a list", "quotes"),
                refused(TASK + "    run: ! grep x y", "3:10", "starts with !"),
                refused(TASK + "    run: `date`", "3:10", "first character"),
                refused(TASK + "    run: *.sh", "3:", "quotes"),
                refused(TASK + "    run: x\n   lane: y", "4:4", "indentation"),
                refused(TASK + "    run: x\n      lane: y", "4:11", "Line this key up"),
                refused(TASK + "    run: x\n    lane y\n  b: {}", "4:5", "no colon"),
                refused(TASK + "    after: [b, c\n    run: x", "3:12", "not closed"),
                refused(TASK + "    after: [t[1,2]]", "3:14", "\"test[a,b]\""),
                refused(TASK + "    run: a\u001bb", "3:11", "U+001B"),
                refused("```yaml\ntasks: {}\n```", "1:1", "code fence"),
                refused(TASK + "    run:\u00a0x\n    lane: y", "3:9", "no-break space"),
                refused("params:\n  A:\u00a0 1\ntasks: {a: {run: x}}", "2:5", "no-break space"),
                refused("tasks: {}\n---\ntasks: {}", "3:1", "second document"),
                refused("tasks:\n\u00a0\u00a0a: {run: x}", "2:1", "no-break spaces"));
    }

    @TestFactory
    Stream<DynamicTest> meaning() {
        return Stream.of(
                refused("jobs: {}", "1:1", "did you mean tasks?"),
                refused("tasks:\n  - run: x", "2:3", "without a dash"),
                refused(TASK + "  run: x", "2:3", "has no fields"),
                refused("tasks:\n  a: make", "2:6", "run: make"),
                refused("tasks:\n  12: {run: x}", "2:3", "all digits"),
                refused(TASK + "    timout: 1m", "3:5", "did you mean timeout?"),
                refused(TASK + "    needs: b", "3:5", "did you mean after?"),
                refused(TASK + "    matirx: {}", "3:5", "did you mean matrix?"),
                refused(TASK + "    key: b", "3:5", "name is its key"),
                refused(TASK + "    run: x\n  a: {run: y}", "4:3", "twice", "line 2"),
                refused(TASK + "    max_attempts: 1\n    max-attempts: 2", "4:5", "twice", "line 3"),
                refused(TASK + "    run: x\n    shell: y", "4:5", "both run and shell"),
                refused(TASK + "    run: x\n    timeout: soon", "4:14", "timeout", "'soon'"),
                refused(TASK + "    env:\n      A: b\n      C-D: e", "5:7", "'C-D'"),
                refused("defaults: {priority: high}\ntasks: {a: {priority: 1}}", "1:22", "priority"),
                refused("params:\n  A: 1\n  B:\n  C: ~", "3:3", "B, C are missing", "--env B=VALUE --env C=VALUE"),
                refused("params: {KANBAN_TASK: 1}", "1:10", "KANBAN_*"),
                refused("params: {A: {default: 1}}", "1:13", "NAME: VALUE"),
                refused(TASK + "    matrix: {A: []}", "3:14", "no values"),
                refused(TASK + "    matrix: {A: [1, 1]}", "3:21", "twice"),
                refused(TASK + "    matrix: {include: [{A: 1}]}", "3:24", "second task"),
                refused(TASK + "    matrix: {A: 1}\n  b: {after: 'a[2]'}", "4:14", "no cell", "a[1]"),
                refused("tasks:\n  build: {run: x}\n  b: {after: [biuld]}", "3:15", "did you mean build?"),
                refused(TASK + "    after: a", "3:12", "cycle: a -> a"),
                refused(TASK + "    after: b\n  b: {after_any: c}\n  c: {after: a}", "5:14", "a -> c -> b -> a"));
    }

    @TestFactory
    Stream<DynamicTest> limits() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "x-%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
                .collect(Collectors.joining());
        String nesting = IntStream.range(0, 200)
                .mapToObj(i -> "x-%d: &a%d [*a%d]\n".formatted(i + 1, i + 1, i))
                .collect(Collectors.joining());
        String thousand = IntStream.range(0, 1_001).boxed().toList().toString();
        String ten = IntStream.range(0, 10).boxed().toList().toString();
        return Stream.of(
                refused("x-: " + "[".repeat(50_000), "1:104", "limit of 100"),
                refused("x-0: &a0 a\n" + nesting, "100:", "limit of 100"),
                refused("x-0: &a0 a\n" + doubling, "19:", "1,000,000 names and values"),
                refused("x-0: &a0 " + "a".repeat(100_000) + "\n" + doubling, "10:", "64 MiB"),
                refused("x-: &self [*self]", "1:12", "no complete value"),
                refused(TASK + "    matrix: {A: %s, B: %s, C: %s}".formatted(thousand, ten, ten), "3:5", "100,000"),
                refused(
                        "tasks:\n  a: {matrix: &m {A: %s}}\n  b: {after: a, matrix: *m}".formatted(thousand),
                        "3:14",
                        "1,000,000 dependencies"),
                dynamicTest(
                        "size",
                        () -> assertTrue(
                                error("#".repeat((8 << 20) + 1)).getMessage().contains("8 MiB"))));
    }

    @Test
    void aChainMayBeAsLongAsTheFile() throws IOException {
        String chain = IntStream.range(0, 10_000)
                .mapToObj(i -> "  t%d: {after: t%d}\n".formatted(i, i + 1))
                .collect(Collectors.joining());

        assertEquals(List.of(), notices("tasks:\n" + chain + "  t10000: {run: x}"));
        assertTrue(
                error("tasks:\n" + chain + "  t10000: {after: t0}").getMessage().contains("(9990 more)"));
    }

    @Test
    void scriptsThatAreValidButSuspectGetANotice() throws IOException {
        List<String> notices = notices(TASK + "    run:\n      cd x\n      make\n  b:\n    run: echo ${{ matrix.A }}");

        assertTrue(notices.get(0).startsWith("p.yaml:4:7: YAML joins these lines into 'cd x make'"), notices::toString);
        assertTrue(notices.get(1).startsWith("p.yaml:7:10: ${{ }} is not filled in"), notices::toString);
    }

    @Test
    void aDamagedFileIsReadOrRefusedWithAPlace() throws IOException {
        String whole = """
                params: {A: 1}
                x-: &d {lane: b}
                tasks:
                  a:
                    <<: *d
                    run: |
                      x 😀
                  b: {after: [a], matrix: {B: [1, "2\\x41"]}, env: {C: d}, payload: [1], status: done}
                """;
        String marks = " \n\t:-[]{},&*!|>'\"%#?\\0a~";
        Random random = new Random(1);
        for (int i = 0; i < 3_000; i++) {
            StringBuilder text = new StringBuilder(whole);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(3), "" + marks.charAt(random.nextInt(marks.length())));
            }
            try {
                notices(text.toString());
            } catch (KanbanException error) {
                assertTrue(error.getMessage().matches("(?s)p\\.yaml:\\d+:\\d+: .*"), text + error.getMessage());
            }
        }
    }

    private static DynamicTest refused(String text, String place, String... words) {
        return dynamicTest(place + " " + words[0], () -> {
            KanbanException error = error(text);
            String told = error.getMessage() + "\n" + error.hint().orElse("");
            assertTrue(told.startsWith("p.yaml:" + place) && Stream.of(words).allMatch(told::contains), told);
        });
    }

    private static KanbanException error(String text) {
        return assertThrows(KanbanException.class, () -> notices(text));
    }

    static List<String> notices(String text) throws IOException {
        List<String> notices = new ArrayList<>();
        RowDecoder decoder =
                new RowDecoder(Path.of("/"), new Dates(Instant.EPOCH, Zone.UTC), null, Map.of(), notices::add);
        Pipeline.read(new StringReader(text), "p.yaml", Map.of())
                .rows(decoder, notices::add)
                .forEachRemaining(row -> {});
        return notices;
    }
}
