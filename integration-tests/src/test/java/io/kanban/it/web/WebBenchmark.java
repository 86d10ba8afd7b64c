package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Times the requests that each view makes, on a small board and a large one. A task is completed before every load, so
 * no answer can be an old one. It runs only when named: {@code -Dit.test=WebBenchmark}.
 */
class WebBenchmark {
    private static final int WARM_UPS = 8;
    private static final int ROUNDS = 5;
    private static final String COLUMNS = "/page/columns?status=triage&status=todo&status=ready&status=running"
            + "&status=review&status=blocked&status=failed&status=done";
    private static final String TASK = "/api/v1/tasks/";

    private record View(String name, List<String> requests) {
        View(String name, String... requests) {
            this(name, List.of(requests));
        }
    }

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Test
    void manyBatches() {
        compare(
                "Batches of 100",
                LargeBoards::manyBatches,
                List.of(
                        new View("Board", COLUMNS),
                        new View("Board, by label", COLUMNS + "&label=team-3"),
                        new View("Search", COLUMNS + "&q=invoice+777"),
                        new View("Suggestions", "/page/names?of=label&part=te", "/page/names?of=batch&part=ni"),
                        new View("Panel", "/page/tasks/1000", TASK + "1000/holders"),
                        new View("Move", "/page/tasks/999", "/page/tasks/999/waiting"),
                        new View(
                                "Needs you",
                                "/page/columns?status=blocked&status=review&status=failed",
                                "/page/merges"),
                        new View("Batches", "/api/v1/batches?limit=21"),
                        new View("A pipeline's runs", "/api/v1/batches?pipeline=night&limit=21"),
                        new View("Timeline", "/api/v1/batches/night-7/timeline"),
                        new View("Graph", "/api/v1/graph"),
                        new View("Triggers", "/api/v1/schedules?limit=26", "/api/v1/hooks"),
                        new View(
                                "Schedule",
                                "/api/v1/schedules/nightly",
                                "/api/v1/schedules/nightly/next",
                                "/api/v1/schedules/nightly/firings?limit=10",
                                "/api/v1/schedules/nightly/skips?limit=10"),
                        new View("Hook", "/api/v1/hooks/alerts", "/api/v1/hooks/alerts/deliveries?limit=26"),
                        new View("Health", "/page/history", "/page/lanes", "/page/resources")));
    }

    @Test
    void oneMatrix() {
        compare("One matrix", this::importMatrix, viewsOfOneBatch("cells:3"));
    }

    private void importMatrix(Board board, int size) {
        Path file = sandbox.write("matrix.yaml", LargeBoards.matrix(size));
        sandbox.kanban("import", file.toString(), "--batch", "huge", "--board", board.location())
                .ok();
        LargeBoards.finish(board, 1);
        LargeBoards.finishHalf(board, size);
    }

    @Test
    void oneTasksSubtasks() {
        compare("One task's subtasks", LargeBoards::subtasks, viewsOfOneBatch("subtasks:1"));
    }

    private static List<View> viewsOfOneBatch(String fold) {
        long before = LargeBoards.BEFORE;
        long after = LargeBoards.AFTER;
        return List.of(
                new View("Timeline", "/api/v1/batches/huge/timeline"),
                new View("Batches", "/api/v1/batches?limit=21"),
                new View("Graph", "/api/v1/graph"),
                new View("A fold's tasks", "/api/v1/folds/" + fold + "?status=ready&limit=50"),
                new View("Board", COLUMNS),
                new View("Board, by batch", COLUMNS + "&batch=huge"),
                new View("Panel of the task before", "/page/tasks/" + before, TASK + before + "/holders"),
                new View("Move of that task", "/page/tasks/" + before, "/page/tasks/" + before + "/waiting"),
                new View("Panel of the task after", "/page/tasks/" + after, TASK + after + "/holders"));
    }

    private void compare(String shape, ObjIntConsumer<Board> fill, List<View> views) {
        List<double[]> small = measure(1_000, fill, views);
        List<double[]> large = measure(100_000, fill, views);
        for (int i = 0; i < views.size(); i++) {
            double[] few = small.get(i);
            double[] many = large.get(i);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.0f ms | %.0f ms | %.1f | first load: %.0f ms, %.0f ms |%n",
                    shape,
                    views.get(i).name(),
                    median(few),
                    median(many),
                    median(many) / median(few),
                    few[0],
                    many[0]);
        }
    }

    /** For each view, the milliseconds of each load. */
    private List<double[]> measure(int size, ObjIntConsumer<Board> fill, List<View> views) {
        Path directory = sandbox.dir().resolve("board-" + size);
        try (Board board = Kanban.at(directory).openOrCreate()) {
            fill.accept(board, size);
            Served server = Served.start(sandbox, "--port", "0", "--board", directory.toString());
            List<double[]> times = new ArrayList<>();
            views.forEach(view -> times.add(new double[WARM_UPS + ROUNDS]));
            for (int round = 0; round < WARM_UPS + ROUNDS; round++) {
                for (int i = 0; i < views.size(); i++) {
                    LargeBoards.finish(board, 1);
                    times.get(i)[round] = load(server, views.get(i));
                }
            }
            server.process().kill();
            return times;
        }
    }

    /** Like the page, it also asks for the header's counts. */
    private double load(Served server, View view) {
        long start = System.nanoTime();
        get(server, "/page/overview");
        view.requests().forEach(path -> get(server, path));
        return (System.nanoTime() - start) / 1e6;
    }

    private void get(Served server, String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + path))
                .header("Authorization", "Bearer " + server.token())
                .build();
        assertEquals(
                200,
                Io.get(() -> http.send(request, HttpResponse.BodyHandlers.discarding()))
                        .statusCode(),
                path);
    }

    private static double median(double[] loads) {
        return Arrays.stream(loads, WARM_UPS, loads.length).sorted().toArray()[ROUNDS / 2];
    }
}
