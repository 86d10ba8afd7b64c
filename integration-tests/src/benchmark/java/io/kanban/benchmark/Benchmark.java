package io.kanban.benchmark;

import io.kanban.it.Checkout;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the chosen rows, and prints their figures as a Markdown table. A missed target is a result, not an error. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] args) throws IOException {
        Map<String, Row> rows = choose(System.getProperty("rows"));
        Scale scale = new Scale(Double.parseDouble(System.getProperty("scale")));
        Peers peers = new Peers(Path.of(System.getProperty("peers")));
        List<String> table = new ArrayList<>(Figure.HEADING);
        List<String> failed = new ArrayList<>();
        rows.forEach((name, row) -> {
            long start = System.nanoTime();
            System.err.println("Measuring " + name);
            try (Sandbox sandbox = new Sandbox()) {
                for (Figure figure : row.measure(new Bench(sandbox, peers, scale))) {
                    System.err.println(figure.markdown(name));
                    table.add(figure.markdown(name));
                }
            } catch (Exception | AssertionError e) {
                failed.add(name);
                System.err.println(name + " failed: " + e + (e.getCause() == null ? "" : "\n" + e.getCause()));
            }
            System.err.printf("%s took %d s%n", name, TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start));
        });

        String report = String.join("\n", table) + "\n\n" + machine() + scale.warning() + "\n";
        Files.writeString(Checkout.root().resolve("integration-tests/target/benchmark.md"), report);
        System.out.print("\n" + report);
        if (!failed.isEmpty()) {
            System.err.println("These rows could not be measured: " + String.join(", ", failed));
        }
        System.exit(failed.isEmpty() ? 0 : 1);
    }

    private static Map<String, Row> choose(String names) {
        Map<String, Row> rows = new LinkedHashMap<>();
        rows.put("warm", CommandRows::warm);
        rows.put("cold", CommandRows::cold);
        rows.put("latency", DispatchRows::latency);
        rows.put("jobs", DispatchRows::jobs);
        rows.put("firing", ScheduleRows::firing);
        rows.put("idle", ScheduleRows::idle);
        rows.put("single", LibraryRows::single);
        rows.put("threads", LibraryRows::threads);
        rows.put("bulk", LibraryRows::bulk);
        rows.put("writers", WritersRow::measure);
        rows.put("million", MillionRow::measure);
        rows.put("subtasks", SubtaskRow::measure);
        rows.put("resources", AdmissionRows::fullResources);
        rows.put("spent", AdmissionRows::spentRate);
        rows.put("lanes", AdmissionRows::manyLanes);
        rows.put("suspended", AdmissionRows::suspended);
        rows.put("rate", RateRow::measure);
        rows.put("transfer", TransferRow::measure);
        rows.put("postgres", PostgresRow::measure);
        rows.put("hooks", HooksRow::measure);
        rows.put("enqueue", EnqueueRow::measure);
        rows.put("steps", StepsRow::measure);
        if (!names.equals("all")) {
            List<String> chosen = List.of(names.split(",", -1));
            if (!rows.keySet().containsAll(chosen)) {
                throw new IllegalArgumentException("-Drows=" + names + ": the rows are " + rows.keySet());
            }
            rows.keySet().retainAll(chosen);
        }
        return rows;
    }

    private static String machine() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "%d cores of %s, %s, Linux %s, Java %s."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        processor,
                        Files.getFileStore(Path.of(System.getProperty("java.io.tmpdir")))
                                .type(),
                        System.getProperty("os.version"),
                        System.getProperty("java.version"));
    }

    private interface Row {
        List<Figure> measure(Bench bench) throws Exception;
    }
}
