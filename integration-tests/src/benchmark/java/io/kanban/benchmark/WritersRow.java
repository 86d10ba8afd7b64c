package io.kanban.benchmark;

import io.kanban.it.Background;
import java.util.List;
import java.util.stream.Stream;

/** Fairness among 16 processes that do nothing but write. */
final class WritersRow {
    private static final int WRITERS = 16;
    private static final String PEER = "busy timeout alone";

    private WritersRow() {}

    static List<Figure> measure(Bench bench) {
        Fairness ours = race(bench, Entrant.KANBAN);
        Fairness theirs = race(bench, "sqlite");
        return List.of(
                figure("16 writing processes: errors", ours.errors(), theirs.errors(), "0", ours.errors() == 0),
                figure("p99 wait, in commits' time", ours.p99(), theirs.p99(), "< 100", ours.p99() < 100),
                figure("Smallest share, where 1 is even", ours.share(), theirs.share(), "≥ 0.5", ours.share() >= 0.5));
    }

    private static Figure figure(String work, double ours, double theirs, String target, boolean met) {
        return new Figure(work, Figure.number(ours), PEER + " " + Figure.number(theirs), "", target, met);
    }

    private static Fairness race(Bench bench, String name) {
        // Sixteen optimising compilers would take the cores from the writers.
        List<Background> writers = Stream.generate(() -> bench.jvm(WriterProcess.class, name, name)
                        .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                        .start()
                        .awaitOutput("ready"))
                .limit(WRITERS)
                .toList();
        int millis = bench.scale().of(6000);
        long from = System.currentTimeMillis() + bench.scale().of(4000);
        writers.forEach(writer -> writer.send(from + " " + (from + millis)));

        Samples samples = new Samples();
        long commits = 0;
        long errors = 0;
        for (Background writer : writers) {
            List<String> lines = writer.finish().expect(0).lines();
            List<String> waits =
                    lines.stream().filter(line -> !line.equals("error")).toList();
            waits.forEach(micros -> samples.add("wait", Double.parseDouble(micros) / 1000));
            samples.add("commits", waits.size());
            commits += waits.size();
            errors += lines.size() - waits.size();
        }
        double commitMillis = (double) millis / commits;
        System.err.printf(
                "  %s: %.3f ms a commit, longest wait %.0f ms%n", name, commitMillis, samples.percentile("wait", 1));
        return new Fairness(
                errors,
                samples.percentile("wait", 0.99) / commitMillis,
                samples.percentile("commits", 0) * WRITERS / commits);
    }

    private record Fairness(double errors, double p99, double share) {}
}
