package io.kanban.benchmark;

import static io.kanban.benchmark.Entrant.DB_SCHEDULER;
import static io.kanban.benchmark.Entrant.HUEY;
import static io.kanban.benchmark.Entrant.JOBRUNR;
import static io.kanban.benchmark.Entrant.KANBAN;
import static io.kanban.benchmark.Entrant.PLAINJOB;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The library's throughput on SQLite. */
final class LibraryRows {
    private static final List<String> PEERS = List.of(DB_SCHEDULER, JOBRUNR, PLAINJOB, HUEY);

    /** A peer that has not drained by then is credited with its rate so far. */
    private static final int PEER_DRAIN_MILLIS = 15_000;

    private LibraryRows() {}

    static List<Figure> single(Bench bench) {
        Samples rates = cycle(bench, 1, List.of(DB_SCHEDULER, JOBRUNR));
        String work = "Create, claim, complete; 1 thread";
        return List.of(compare(1, work, rates, DB_SCHEDULER), compare(2, work, rates, JOBRUNR));
    }

    static List<Figure> threads(Bench bench) {
        Samples rates = cycle(bench, 16, PEERS);
        return PEERS.stream()
                .map(peer -> compare(2, "Create, claim, complete; 16 threads", rates, peer))
                .toList();
    }

    static List<Figure> bulk(Bench bench) {
        int count = bench.scale().of(100_000);
        Samples rates = new Samples();
        rates.add(KANBAN, fillAndDrain(bench, KANBAN, count));
        PEERS.forEach(peer -> rates.add(peer, fillAndDrain(bench, peer, count)));
        // The target concerns the best peer, so only that one gets more rounds.
        String best = Collections.max(PEERS, Comparator.comparingDouble(rates::median));
        for (int round = 1; round < bench.scale().of(3); round++) {
            rates.add(KANBAN, fillAndDrain(bench, KANBAN, count));
            rates.add(best, fillAndDrain(bench, best, count));
        }
        String work = "Create " + Figure.number(count) + " in bulk, then drain";
        return PEERS.stream().map(peer -> compare(3, work, rates, peer)).toList();
    }

    static Samples cycle(Bench bench, int threads, List<String> peers) {
        Map<String, Entrant> entrants = new LinkedHashMap<>();
        for (String name : Stream.concat(Stream.of(KANBAN), peers.stream()).toList()) {
            Entrant entrant = Entrant.onSqlite(bench, name);
            boolean compilesSlowly = !name.equals(PLAINJOB) && !name.equals(HUEY);
            entrant.ask("cycle " + threads + " " + bench.scale().of(compilesSlowly ? 7000 : 1000));
            entrants.put(name, entrant);
        }
        Samples rates = new Samples();
        String command = "cycle " + threads + " " + bench.scale().of(1200);
        for (int round = 0; round < 5; round++) {
            entrants.forEach(
                    (name, entrant) -> rates.add(name, entrant.ask(command).rate()));
        }
        return rates;
    }

    static double fillAndDrain(Bench bench, String name, int count) {
        boolean isOurs = name.equals(KANBAN) || name.equals(Entrant.RELEASE_1);
        try (Entrant entrant = Entrant.onSqlite(bench, name)) {
            Entrant.Answer fill = entrant.ask("fill " + count);
            Entrant.Answer drain = entrant.ask("drain " + (isOurs ? 500_000 : PEER_DRAIN_MILLIS));
            if (isOurs) {
                assertEquals(count, drain.count(), "tasks handled");
            }
            System.err.printf("  %s: fills at %.0f/s, drains at %.0f/s%n", name, fill.rate(), drain.rate());
            return 1 / (1 / fill.rate() + 1 / drain.rate());
        }
    }

    private static Figure compare(double limit, String work, Samples rates, String peer) {
        return Figure.atLeast(limit, work, rates.median(KANBAN), peer, rates.median(peer));
    }
}
