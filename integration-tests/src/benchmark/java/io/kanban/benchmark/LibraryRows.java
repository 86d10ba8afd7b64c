package io.kanban.benchmark;

import static io.kanban.benchmark.Entrant.BARE;
import static io.kanban.benchmark.Entrant.DB_SCHEDULER;
import static io.kanban.benchmark.Entrant.HUEY;
import static io.kanban.benchmark.Entrant.JOBRUNR;
import static io.kanban.benchmark.Entrant.KANBAN;
import static io.kanban.benchmark.Entrant.PLAINJOB;
import static io.kanban.benchmark.Entrant.RELEASE_1;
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
    private static final List<String> OTHERS =
            Stream.concat(PEERS.stream(), Stream.of(RELEASE_1, BARE)).toList();

    /** A peer that has not drained by then is credited with its rate so far. */
    private static final int PEER_DRAIN_MILLIS = 10_000;

    private LibraryRows() {}

    static List<Figure> single(Bench bench) {
        Samples rates = cycle(bench, 1, List.of(DB_SCHEDULER, RELEASE_1, BARE));
        return figures("Create, claim, complete; 1 thread", rates, 1, DB_SCHEDULER);
    }

    static List<Figure> threads(Bench bench) {
        Samples rates = cycle(bench, 16, OTHERS);
        return figures("Create, claim, complete; 16 threads", rates, 4, bestPeer(rates));
    }

    static List<Figure> bulk(Bench bench) {
        int count = bench.scale().of(100_000);
        Samples rates = new Samples();
        rates.add(KANBAN, fillAndDrain(bench, KANBAN, count));
        OTHERS.forEach(name -> rates.add(name, fillAndDrain(bench, name, count)));
        // The targets concern the best peer and release 1, so only those get more rounds.
        String best = bestPeer(rates);
        for (int round = 1; round < bench.scale().of(7); round++) {
            (round < 3 ? List.of(KANBAN, best, RELEASE_1) : List.of(RELEASE_1, KANBAN))
                    .forEach(name -> rates.add(name, fillAndDrain(bench, name, count)));
        }
        return figures("Create " + Figure.number(count) + " in bulk, then drain", rates, 8, best);
    }

    private static Samples cycle(Bench bench, int threads, List<String> others) {
        Map<String, Entrant> entrants = new LinkedHashMap<>();
        for (String name : Stream.concat(Stream.of(KANBAN), others.stream()).toList()) {
            Entrant entrant = Entrant.onSqlite(bench, name);
            boolean compilesSlowly = !List.of(PLAINJOB, HUEY, BARE).contains(name);
            entrant.ask("cycle " + threads + " " + bench.scale().of(compilesSlowly ? 7000 : 1000));
            entrants.put(name, entrant);
        }
        Samples rates = new Samples();
        String command = "cycle " + threads + " " + bench.scale().of(400);
        for (int round = 0; round < 15; round++) {
            entrants.forEach(
                    (name, entrant) -> rates.add(name, entrant.ask(command).rate()));
        }
        entrants.keySet().forEach(name -> System.err.printf("  %s: %.0f/s%n", name, rates.median(name)));
        return rates;
    }

    private static double fillAndDrain(Bench bench, String name, int count) {
        boolean isPeer = PEERS.contains(name);
        try (Entrant entrant = Entrant.onSqlite(bench, name)) {
            Entrant.Answer fill = entrant.ask("fill " + count);
            Entrant.Answer drain = entrant.ask("drain " + (isPeer ? PEER_DRAIN_MILLIS : 500_000));
            if (!isPeer) {
                assertEquals(count, drain.count(), "tasks handled");
            }
            System.err.printf("  %s: fills at %.0f/s, drains at %.0f/s%n", name, fill.rate(), drain.rate());
            return 1 / (1 / fill.rate() + 1 / drain.rate());
        }
    }

    private static String bestPeer(Samples rates) {
        return Collections.max(PEERS, Comparator.comparingDouble(rates::median));
    }

    private static List<Figure> figures(String work, Samples rates, double target, String peer) {
        double ours = rates.median(KANBAN);
        return List.of(
                Figure.atLeast(target, work, ours, peer, rates.median(peer)),
                Figure.atLeast(1, work, ours, RELEASE_1, rates.median(RELEASE_1)),
                Figure.beside(work, "/s", ours, BARE, rates.median(BARE)));
    }
}
