package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Single commands, as a script calls them. */
final class CommandRows {
    static final List<String> VERBS = List.of("create", "claim", "complete");

    private CommandRows() {}

    static List<Figure> warm(Bench bench) {
        String task = bench.peers().debian("task", "taskwarrior");
        bench.startDispatcher();
        // The dispatcher's JVM is measured once it has compiled the commands, as one that has been up a while has.
        bench.script("script.bash", bench.scale().of(300)).with("true").ok();
        Samples millis = Samples.ofMicros(bench.script(
                        "script.bash", bench.scale().of(100))
                .with(task, "add", "task")
                .env(
                        "TASKRC",
                        bench.sandbox().write("taskrc", "verbose=nothing\n").toString())
                .env("TASKDATA", bench.sandbox().home().toString())
                .ok());
        return compare(millis, 1, ", dispatcher up", "`task add`");
    }

    static List<Figure> cold(Bench bench) throws IOException {
        Sandbox sandbox = bench.sandbox();
        Path source = sandbox.write("Empty.java", "class Empty { public static void main(String[] args) {} }");
        assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        sandbox.kanban("init").ok();
        Samples millis =
                Samples.ofMicros(bench.script("script.bash", bench.scale().of(15))
                        .with(java, "Empty")
                        .ok());

        // GNU time reports the largest of the processes that the script starts.
        String time = bench.peers().debian("time", "time");
        bench.script("script.bash", 2)
                .with("true")
                .under(time, "-f", "%M", "-o", "kib")
                .ok();
        double megabytes = Double.parseDouble(Files.readString(sandbox.dir().resolve("kib"))) * 1024 / 1e6;

        List<Figure> figures = new ArrayList<>(compare(millis, 10, ", no dispatcher", "an empty JVM"));
        figures.add(new Figure(
                "Their peak resident memory", Figure.number(megabytes) + " MB", "", "", "≤ 80 MB", megabytes <= 80));
        return figures;
    }

    private static List<Figure> compare(Samples millis, double limit, String setting, String peer) {
        return VERBS.stream()
                .map(verb -> Figure.atMost(
                        limit,
                        "`kanban " + verb + "`" + setting,
                        " ms",
                        millis.median(verb),
                        peer,
                        millis.median("peer")))
                .toList();
    }
}
