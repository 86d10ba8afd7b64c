package io.kanban.benchmark;

import static io.kanban.benchmark.Entrant.KANBAN;
import static io.kanban.benchmark.Entrant.RELEASE_1;

import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.compatibility.Release;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The work of the rows single, bulk, cold and warm, done in turn by today's build and by release 1. */
final class ReleaseRow {
    /** A smaller difference is taken for the noise of a shared machine. */
    private static final double NOISE = 0.1;

    private static final List<String> BUILDS = List.of(KANBAN, RELEASE_1);
    private static final int ROUNDS = 5;

    private final Bench bench;
    private final Map<String, Release> releases = Map.of(KANBAN, Release.today(), RELEASE_1, Release.first());

    private ReleaseRow(Bench bench) {
        this.bench = bench;
    }

    static List<Figure> measure(Bench bench) {
        ReleaseRow row = new ReleaseRow(bench);
        List<Figure> figures = new ArrayList<>();
        figures.add(rate("Create, claim, complete; 1 thread", LibraryRows.cycle(bench, 1, List.of(RELEASE_1))));
        figures.add(row.bulk());
        BUILDS.forEach(build -> row.kanban(build, "init").ok());
        figures.addAll(row.commands(", no dispatcher", bench.scale().of(3)));
        BUILDS.forEach(row::startWarmDispatcher);
        figures.addAll(row.commands(", dispatcher up", bench.scale().of(40)));
        return figures;
    }

    private Figure bulk() {
        int count = bench.scale().of(100_000);
        Samples rates = new Samples();
        for (int round = 0; round < bench.scale().of(3); round++) {
            BUILDS.forEach(build -> rates.add(build, LibraryRows.fillAndDrain(bench, build, count)));
        }
        return rate("Create " + Figure.number(count) + " in bulk, then drain", rates);
    }

    private List<Figure> commands(String setting, int callsInARound) {
        Samples millis = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            for (String build : BUILDS) {
                Samples calls = Samples.ofMicros(script(build, callsInARound).ok());
                CommandRows.VERBS.forEach(verb -> millis.add(build + verb, calls.median(verb)));
            }
        }
        return CommandRows.VERBS.stream()
                .map(verb -> Figure.atMost(
                        1 + NOISE,
                        "`kanban " + verb + "`" + setting,
                        " ms",
                        millis.median(KANBAN + verb),
                        RELEASE_1,
                        millis.median(RELEASE_1 + verb)))
                .toList();
    }

    private void startWarmDispatcher(String build) {
        kanban(build, "dispatch", "--workers", "4").start();
        kanban(build, "wait", kanban(build, "create", "--", "true").ok().text()).ok();
        script(build, bench.scale().of(300)).ok();
    }

    private Command script(String build, int calls) {
        return releases.get(build)
                .onPathOf(bench.script("script.bash", calls).with("true"))
                .in(project(build));
    }

    private Command kanban(String build, String... arguments) {
        return releases.get(build).kanban(bench.sandbox(), arguments).in(project(build));
    }

    /** Each build has a board of its own, in the format that it makes. */
    private Path project(String build) {
        return Io.get(() -> Files.createDirectories(bench.sandbox().dir().resolve("project of " + build)));
    }

    private static Figure rate(String work, Samples rates) {
        return Figure.atLeast(1 - NOISE, work, rates.median(KANBAN), RELEASE_1, rates.median(RELEASE_1));
    }
}
