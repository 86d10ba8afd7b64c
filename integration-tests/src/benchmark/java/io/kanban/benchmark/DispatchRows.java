package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import io.kanban.it.compatibility.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** How soon, and how fast, the dispatcher runs processes. */
final class DispatchRows {
    private static final String RUN = "run";
    private static final String MAP = "map";
    private static final String PARALLEL = "GNU parallel";
    private static final String SPOOLER = "task-spooler";
    private static final String RELEASE_1 = "release 1";
    private static final String XARGS = "`xargs -P`";

    private DispatchRows() {}

    static List<Figure> latency(Bench bench) {
        Sandbox sandbox = bench.sandbox();
        Path pueue = bench.peers().condaBin();
        bench.startDispatcher();
        // pueue keeps its socket and state under the sandbox's home.
        sandbox.program(pueue.resolve("pueued").toString()).start();
        await().atMost(Command.PATIENCE)
                .until(() -> sandbox.program(pueue.resolve("pueue").toString(), "status")
                                .run()
                                .exit()
                        == 0);
        sandbox.shell("for i in $(seq " + bench.scale().of(200)
                        + "); do id=$(kanban create -- true); done; kanban wait $id")
                .ok();

        Samples millis =
                Samples.ofMicros(bench.script("latency.bash", bench.scale().of(41))
                        .env("PATH", Checkout.launcher().getParent() + ":" + System.getenv("PATH") + ":" + pueue)
                        .ok());
        String peer = "pueue, submit to start";
        return List.of(
                Figure.atMost(
                        0.1, "Submit to worker start", " ms", millis.median("kanban"), peer, millis.median("pueue")),
                Figure.atMost(
                        0.1,
                        "Parent's exit to child's start",
                        " ms",
                        millis.median("child"),
                        peer,
                        millis.median("pueue")));
    }

    static List<Figure> jobs(Bench bench) throws IOException {
        Sandbox sandbox = bench.sandbox();
        int count = bench.scale().of(5_000);
        String parallel = bench.peers().debian("parallel", "parallel");
        bench.peers().debian("tsp", "task-spooler");
        sandbox.write("jobs.jsonl", "{\"command\":[\"true\"]}\n".repeat(count));
        String items = "seq " + count + " | ";
        Samples seconds = new Samples();
        // The slow peers run once, between the two rounds of the others.
        for (int round = 0; round < 2; round++) {
            seconds.add(RUN, timeRun(sandbox, Release.today(), "board" + round));
            seconds.add(SPOOLER, timeSpooler(sandbox, count, "spool" + round));
            seconds.add(MAP, Bench.seconds(sandbox.shell(items + "kanban map -j4 -- true")));
            if (round == 0) {
                seconds.add(PARALLEL, Bench.seconds(sandbox.shell(items + parallel + " -j4 --joblog joblog true")));
                assertEquals(
                        count + 1,
                        Files.readAllLines(sandbox.dir().resolve("joblog")).size());
                seconds.add(RELEASE_1, timeRun(sandbox, Release.first(), "old board"));
                seconds.add(XARGS, Bench.seconds(sandbox.shell(items + "xargs -P4 -I{} true")));
            }
        }
        ToDoubleFunction<String> rate = name -> count / seconds.median(name);
        List<Figure> figures = new ArrayList<>();
        for (String command : List.of(RUN, MAP)) {
            String work = Figure.number(count) + " `true` jobs on 4 slots, by `" + command + "`";
            double ours = rate.applyAsDouble(command);
            figures.add(Figure.atLeast(2, work, ours, PARALLEL, rate.applyAsDouble(PARALLEL)));
            figures.add(Figure.atLeast(0.8, work, ours, SPOOLER, rate.applyAsDouble(SPOOLER)));
            if (command.equals(RUN)) {
                figures.add(Figure.atLeast(1, work, ours, RELEASE_1, rate.applyAsDouble(RELEASE_1)));
                figures.add(Figure.beside(work, "/s", ours, XARGS, rate.applyAsDouble(XARGS)));
            }
        }
        return figures;
    }

    private static double timeRun(Sandbox sandbox, Release release, String board) {
        release.kanban(sandbox, "init", "--board", board).ok();
        return Bench.seconds(release.kanban(sandbox, "run", "jobs.jsonl", "--workers", "4", "--board", board));
    }

    private static double timeSpooler(Sandbox sandbox, int count, String folder) throws IOException {
        Path spool = Files.createDirectory(sandbox.dir().resolve(folder));
        Function<String, Command> spooler = script -> sandbox.shell(script)
                .env("TMPDIR", spool.toString())
                .env("TS_SOCKET", spool.resolve("socket").toString())
                .env("TS_MAXFINISHED", Integer.toString(count))
                .env("TS_SLOTS", "4");
        try {
            double seconds = Bench.seconds(spooler.apply("for i in $(seq " + count + "); do tsp true; done; tsp -w"));
            await().until(() ->
                    spooler.apply("tsp | grep -c ' finished '").run().text().equals(Integer.toString(count)));
            return seconds;
        } finally {
            spooler.apply("tsp -K").ok();
        }
    }
}
