package io.kanban.it.web;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.it.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Times the page on a small board and a large one. It runs only when named: {@code -Dit.test=WebBenchmark}. */
class WebBenchmark {
    private static final int ROUNDS = 9;
    private static final String OPEN_COLUMNS = "/page/columns?status=triage&status=todo&status=ready&status=running"
            + "&status=review&status=blocked&status=failed&status=done";
    private static final String TIMED_FETCH = """
            const start = performance.now();
            return fetch(arguments[0], { headers: { authorization: `Bearer ${arguments[1]}` } })
              .then((response) => (response.ok ? response.text() : Promise.reject(response.status)))
              .then(() => performance.now() - start);
            """;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void comparesOneThousandTasksWithOneHundredThousand() {
        Map<String, String> requests = new LinkedHashMap<>();
        requests.put("All columns", OPEN_COLUMNS);
        requests.put("Filtered by label", OPEN_COLUMNS + "&label=team-3");
        requests.put("Search", OPEN_COLUMNS + "&q=invoice+777");
        requests.put("A task's panel", "/page/tasks/500");
        requests.put("Graph", "/api/v1/graph");
        requests.put("Batches", "/api/v1/batches?limit=21");
        requests.put("A timeline", "/api/v1/batches/night-7/timeline");
        requests.put("What holds a task up", "/api/v1/tasks/1000/holders");
        requests.put("Health", "/page/history");
        requests.put("Resources", "/api/v1/resources");
        requests.put("Merge queue", "/api/v1/merges");
        requests.put("Schedules", "/api/v1/schedules?limit=26");
        requests.put("A schedule's results", "/api/v1/schedules/nightly/firings?limit=10");
        requests.put("A schedule's skips", "/api/v1/schedules/nightly/skips?limit=10");
        requests.put("Hooks", "/api/v1/hooks");
        requests.put("A hook's deliveries", "/api/v1/hooks/alerts/deliveries?limit=26");
        compare(requests, List.of(serve(1_000), serve(100_000)));
    }

    /** The worst case for these views, since counting a batch or a fold reads all of its tasks. */
    @Test
    void comparesAMatrixOfOneThousandCellsWithOneOfOneHundredThousand() {
        Map<String, String> requests = new LinkedHashMap<>();
        requests.put("Batches, with one matrix", "/api/v1/batches?limit=21");
        requests.put("The matrix's timeline", "/api/v1/batches/matrix/timeline");
        requests.put("The matrix's graph", "/api/v1/graph");
        compare(requests, List.of(serveMatrix(1), serveMatrix(100)));
    }

    private Served serveMatrix(int thousands) {
        String board = sandbox.dir().resolve("matrix-" + thousands).toString();
        Path file = sandbox.write(
                "matrix.yaml",
                String.format(
                        Locale.ROOT,
                        """
                tasks:
                  test: {run: "true", matrix: {A: %s, B: %s}}
                  publish: {run: "true", after: test}
                """,
                        IntStream.range(0, thousands).boxed().toList(),
                        IntStream.range(0, 1_000).boxed().toList()));
        sandbox.kanban("init", "--board", board).ok();
        sandbox.kanban("import", file.toString(), "--batch", "matrix", "--board", board)
                .ok();
        return Served.start(sandbox, "--port", "0", "--board", board);
    }

    private void compare(Map<String, String> requests, List<Served> servers) {
        Map<String, List<Double>> medians = new LinkedHashMap<>();
        try (Browser browser = new Browser(sandbox.home())) {
            for (Served server : servers) {
                browser.open(server.page("board"));
                browser.counts(".column[data-status=ready] .card", 40);
                // The page's own loads would compete with those that are timed.
                browser.open(server.url() + "/assets/icon.svg");
                requests.forEach((name, path) -> medians.computeIfAbsent(name, unused -> new ArrayList<>())
                        .add(median(browser, server, path)));
            }
        }
        medians.forEach((name, millis) -> System.out.printf(
                Locale.ROOT,
                "| %s | %.0f ms | %.0f ms | %.1f |%n",
                name,
                millis.get(0),
                millis.get(1),
                millis.get(1) / millis.get(0)));
    }

    private static double median(Browser browser, Served server, String path) {
        return IntStream.range(0, 2 * ROUNDS)
                .mapToObj(round -> ((Number) browser.script(TIMED_FETCH, path, server.token())).doubleValue())
                .toList()
                .subList(ROUNDS, 2 * ROUNDS)
                .stream()
                .sorted()
                .toList()
                .get(ROUNDS / 2);
    }

    /** Half of the tasks are done, two fifths ready, and the rest wait for the task before them. */
    private Served serve(int tasks) {
        String board = sandbox.dir().resolve("board-" + tasks).toString();
        String rows = IntStream.rangeClosed(1, tasks)
                .mapToObj(id -> String.format(
                        Locale.ROOT,
                        "{\"id\":%d,\"title\":\"Render invoice %d\",\"lane\":\"lane-%d\",\"labels\":[\"team-%d\"],\"priority\":%d,\"batch\":\"night-%d\",%s}%n",
                        id,
                        id,
                        id % 5,
                        id % 7,
                        id % 3,
                        id / 100,
                        id <= tasks / 2 ? "\"status\":\"done\"" : "\"after\":[" + (id % 5 == 0 ? id - 1 : "") + "]"))
                .collect(Collectors.joining());
        sandbox.kanban("init", "--board", board).ok();
        sandbox.kanban("import", sandbox.write("rows.jsonl", rows).toString(), "--board", board)
                .ok();
        sandbox.kanban("reindex", "--board", board).ok();
        try (Board opened = Kanban.open(Path.of(board))) {
            NewTask job = NewTask.titled("job").resource("gpu").build();
            Instant now = Instant.now();
            opened.schedules()
                    .set(
                            "nightly",
                            NewSchedule.cron("@daily")
                                    .overlap("allow")
                                    .task(job)
                                    .build());
            opened.schedules().backfill("nightly", now.minus(Duration.ofDays(30)), now);
            opened.hooks().set("alerts", hook -> hook.on("failed").toLane("alerts"));
            IntStream.range(0, 30).forEach(each -> opened.hooks().test("alerts"));
        }
        return Served.start(sandbox, "--port", "0", "--board", board);
    }
}
