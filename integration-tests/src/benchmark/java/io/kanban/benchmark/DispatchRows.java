package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** How soon, and how fast, the dispatcher runs processes. */
final class DispatchRows {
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
                Samples.ofMicros(bench.script("latency.bash", bench.scale().of(61))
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
        int count = bench.scale().of(2000);
        String parallel = bench.peers().debian("parallel", "parallel");
        bench.peers().debian("tsp", "task-spooler");
        sandbox.write("jobs.jsonl", "{\"command\":[\"true\"]}\n".repeat(count));
        sandbox.write("jobs.txt", "true\n".repeat(count));

        Samples seconds = new Samples();
        for (int round = 0; round < bench.scale().of(3); round++) {
            String board = "board" + round;
            sandbox.kanban("init", "--board", board).ok();
            seconds.add(
                    "kanban", Bench.seconds(sandbox.kanban("run", "jobs.jsonl", "--workers", "4", "--board", board)));

            seconds.add(
                    "parallel",
                    Bench.seconds(sandbox.program(parallel, "-j4", "--joblog", "joblog", "-a", "jobs.txt")));
            assertEquals(
                    count + 1,
                    Files.readAllLines(sandbox.dir().resolve("joblog")).size());

            String items = "seq " + count + " | ";
            seconds.add("map", Bench.seconds(sandbox.shell(items + "kanban map -j4 -- true")));
            seconds.add("parallel -k", Bench.seconds(sandbox.shell(items + parallel + " -k -j4 true")));

            Path spool = Files.createDirectory(sandbox.dir().resolve("spool" + round));
            Function<String, Command> spooler = script -> sandbox.shell(script)
                    .env("TMPDIR", spool.toString())
                    .env("TS_SOCKET", spool.resolve("socket").toString())
                    .env("TS_MAXFINISHED", Integer.toString(count))
                    .env("TS_SLOTS", "4");
            seconds.add(
                    "tsp", Bench.seconds(spooler.apply("for i in $(seq " + count + "); do tsp true; done; tsp -w")));
            await().until(() ->
                    spooler.apply("tsp | grep -c ' finished '").run().text().equals(Integer.toString(count)));
            spooler.apply("tsp -K").ok();
        }
        String work = Figure.number(count) + " `true` jobs on 4 slots";
        double rate = count / seconds.median("kanban");
        return List.of(
                Figure.atLeast(1.5, work, rate, "GNU parallel", count / seconds.median("parallel")),
                Figure.atLeast(0.5, work, rate, "task-spooler", count / seconds.median("tsp")),
                Figure.atLeast(
                        1,
                        "The same by `map`",
                        count / seconds.median("map"),
                        "GNU parallel -k",
                        count / seconds.median("parallel -k")));
    }
}
