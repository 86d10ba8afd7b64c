package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import io.kanban.it.compatibility.Release;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.tools.ToolProvider;

/** Single commands, as a script calls them. */
final class CommandRows {
    static final List<String> VERBS = List.of("create", "claim", "complete");

    private static final String TASK_ADD = "`task add`";
    private static final String PEER = "peer";

    private CommandRows() {}

    static List<Figure> warm(Bench bench) {
        Build today = new Build(bench, Release.today(), null).withDispatcher();
        Build first = new Build(bench, Release.first(), null);
        List<Figure> figures = new ArrayList<>();
        Samples early = today.cycles();
        figures.add(slowest(
                0.8,
                "`create`, `claim`, `complete`, from a dispatcher's 10th command",
                early,
                TASK_ADD,
                first.withDispatcher().cycles()));
        Samples others = today.others(bench.scale().of(15), "all");
        Samples before = first.others(1, "release-1");
        figures.addAll(folded(1.5, "other commands, dispatcher up", others, before));
        try (PostgresCluster server = PostgresCluster.start()) {
            Build onServer = new Build(bench, Release.today(), server.newBoardUrl()).withDispatcher();
            figures.add(slowest(
                    2,
                    "`create`, `claim`, `complete` on PostgreSQL, dispatcher up",
                    onServer.cycles(),
                    TASK_ADD,
                    new Samples()));
            figures.addAll(folded(
                    2,
                    "other commands on PostgreSQL, dispatcher up",
                    onServer.others(bench.scale().of(15), "all"),
                    new Samples()));
            onServer.kanban("stop").ok();
        }
        return figures;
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
        Build first = new Build(bench, Release.first(), null);
        Samples before = Samples.ofMicros(
                first.script("script.bash", bench.scale().of(5)).with("true").ok());
        // GNU time reports the largest of the processes that the script starts.
        String time = bench.peers().debian("time", "time");
        bench.script("script.bash", 2)
                .with("true")
                .under(time, "-f", "%M", "-o", "kib")
                .ok();
        double megabytes = Double.parseDouble(Files.readString(sandbox.dir().resolve("kib"))) * 1024 / 1e6;

        List<Figure> figures = new ArrayList<>();
        figures.add(slowest(5, "`create`, `claim`, `complete`, no dispatcher", millis, "an empty JVM", before));
        figures.add(new Figure(
                "Their peak resident memory", Figure.number(megabytes) + " MB", "", "", "≤ 80 MB", megabytes <= 80));
        return figures;
    }

    private static List<Figure> folded(double limit, String work, Samples millis, Samples release1) {
        List<String> commands = byTime(millis);
        String all = commands.size() + " " + work;
        return List.of(
                figure(limit, all + ": the median", commands.get(commands.size() / 2), millis, TASK_ADD, release1),
                slowest(limit, all, millis, TASK_ADD, release1));
    }

    private static Figure slowest(double limit, String work, Samples millis, String peer, Samples release1) {
        List<String> commands = byTime(millis);
        return figure(limit, work + ": the slowest", commands.get(commands.size() - 1), millis, peer, release1);
    }

    private static List<String> byTime(Samples millis) {
        return millis.names().stream()
                .filter(name -> !name.equals(PEER))
                .sorted(Comparator.comparingDouble(millis::median))
                .toList();
    }

    private static Figure figure(
            double limit, String work, String command, Samples millis, String peer, Samples release1) {
        Figure figure = Figure.atMost(
                limit,
                work + ", `" + command.replace('_', ' ') + "`",
                " ms",
                millis.median(command),
                peer,
                millis.median(PEER));
        String earlier = release1.names().contains(command)
                ? "; release 1 " + Figure.number(release1.median(command)) + " ms"
                : "";
        return new Figure(
                figure.work(), figure.ours(), figure.theirs() + earlier, figure.ratio(), figure.target(), figure.met());
    }

    /** One build of kanban, with a new board in a project of its own. */
    private static final class Build {
        private final Bench bench;
        private final Release release;
        private final String board;
        private final Path project;

        /** @param url null for a file board */
        Build(Bench bench, Release release, String url) {
            this.bench = bench;
            this.release = release;
            project = Io.get(() -> Files.createTempDirectory(bench.sandbox().dir(), "project"));
            board = url == null ? project.resolve(".kanban").toString() : url;
            kanban("init").ok();
        }

        /** Starts a dispatcher, and waits until it has run a task. */
        Build withDispatcher() {
            kanban("dispatch", "--workers", "4").start();
            kanban("wait", kanban("create", "--", "echo", "done").ok().text()).ok();
            return this;
        }

        /** Nine more commands that are not timed, and then about a hundred. */
        Samples cycles() {
            script("script.bash", 3).with("true").ok();
            return againstTaskAdd(script("script.bash", bench.scale().of(33)));
        }

        Samples others(int rounds, String which) {
            return againstTaskAdd(script("commands.bash", rounds).with(which));
        }

        Command script(String resource, int rounds) {
            return release.onPathOf(bench.script(resource, rounds)).in(project).env("KANBAN_BOARD", board);
        }

        Command kanban(String... arguments) {
            return release.kanban(bench.sandbox(), arguments).in(project).env("KANBAN_BOARD", board);
        }

        private Samples againstTaskAdd(Command script) {
            return Samples.ofMicros(script.with(bench.peers().debian("task", "taskwarrior"), "add", "task")
                    .env(
                            "TASKRC",
                            bench.sandbox().write("taskrc", "verbose=nothing\n").toString())
                    .env("TASKDATA", project.toString())
                    .ok());
        }
    }
}
