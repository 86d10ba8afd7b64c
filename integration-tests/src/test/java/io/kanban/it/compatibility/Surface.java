package io.kanban.it.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What programs can rely on in one build: for each subject, such as a command, a route or a tool, a set of facts. As
 * text it has one line for each subject, with a tab before its facts and a space between them.
 */
final class Surface {
    private final Map<String, Set<String>> facts = new TreeMap<>();

    static Surface parse(String text) {
        Surface surface = new Surface();
        for (String line : text.lines().toList()) {
            String[] parts = line.split("\t", -1);
            for (String fact : parts[1].split(" ", -1)) {
                surface.add(parts[0], fact);
            }
        }
        return surface;
    }

    void add(String subject, String fact) {
        facts.computeIfAbsent(subject, unused -> new TreeSet<>()).add(fact);
    }

    /** The facts of this surface that the other one lacks. A required input may become optional. */
    List<String> missingFrom(Surface other) {
        List<String> missing = new ArrayList<>();
        facts.forEach((subject, own) -> own.stream()
                .filter(fact -> !other.has(subject, fact) && !other.has(subject, fact + "?"))
                .forEach(fact -> missing.add(subject + ": " + fact)));
        return missing;
    }

    private boolean has(String subject, String fact) {
        return facts.getOrDefault(subject, Set.of()).contains(fact);
    }

    @Override
    public String toString() {
        return facts.entrySet().stream()
                .map(entry -> entry.getKey() + "\t" + String.join(" ", entry.getValue()) + "\n")
                .collect(Collectors.joining());
    }
}
