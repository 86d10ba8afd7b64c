package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.testing.PostgresCluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Four worker processes draining one PostgreSQL server. */
final class PostgresRow {
    /** Until then the compilers of the four JVMs take about a third of the processors' time. */
    private static final int WARM_UP_ROUNDS = 3;

    private static final List<String> QUEUES = List.of(Entrant.KANBAN, Entrant.RELEASE_1, Entrant.DB_SCHEDULER);

    private PostgresRow() {}

    static List<Figure> measure(Bench bench) throws Exception {
        int count = bench.scale().of(30_000);
        Samples rates = new Samples();
        bench.peers().postgresql();
        try (PostgresCluster cluster = PostgresCluster.start()) {
            Map<String, List<Entrant>> workers = new LinkedHashMap<>();
            for (String name : QUEUES) {
                String url = cluster.newBoardUrl();
                workers.put(
                        name,
                        Stream.generate(() -> Entrant.inJava(bench, name, url))
                                .limit(4)
                                .toList());
            }
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                workers.values().forEach(entrants -> drain(entrants, count));
            }
            for (int round = 0; round < bench.scale().of(7); round++) {
                workers.forEach((name, entrants) -> rates.add(name, drain(entrants, count)));
            }
        }
        String work = "4 worker processes drain " + Figure.number(count) + " on PostgreSQL";
        double ours = rates.median(Entrant.KANBAN);
        return List.of(
                Figure.atLeast(1, work, ours, "db-scheduler, lock-and-fetch", rates.median(Entrant.DB_SCHEDULER)),
                Figure.atLeast(1, work, ours, Entrant.RELEASE_1, rates.median(Entrant.RELEASE_1)));
    }

    private static double drain(List<Entrant> entrants, int count) {
        entrants.get(0).ask("fill " + count);
        entrants.forEach(entrant -> entrant.tell("drain 500000"));
        List<Entrant.Answer> answers = entrants.stream().map(Entrant::answer).toList();
        assertEquals(count, answers.stream().mapToLong(Entrant.Answer::count).sum(), "tasks handled");
        return count
                / answers.stream().mapToDouble(Entrant.Answer::seconds).max().orElseThrow();
    }
}
