package io.kanban.benchmark;

import io.kanban.it.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measurements, by the name of what was measured. */
final class Samples {
    private final Map<String, List<Double>> values = new LinkedHashMap<>();

    /** Reads lines of "NAME MICROSECONDS", as milliseconds. */
    static Samples ofMicros(Result result) {
        Samples samples = new Samples();
        for (String line : result.lines()) {
            String[] fields = line.split(" ", 2);
            samples.add(fields[0], Double.parseDouble(fields[1]) / 1000);
        }
        return samples;
    }

    void add(String name, double value) {
        values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    }

    Set<String> names() {
        return values.keySet();
    }

    double median(String name) {
        List<Double> sorted = values.get(name).stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The value that this fraction of the samples does not exceed. */
    double percentile(String name, double fraction) {
        List<Double> sorted = values.get(name).stream().sorted().toList();
        return sorted.get(Math.max(0, (int) Math.ceil(fraction * sorted.size()) - 1));
    }
}
