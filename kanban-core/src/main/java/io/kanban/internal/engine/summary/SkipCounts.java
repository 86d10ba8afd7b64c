package io.kanban.internal.engine.summary;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the skipped tasks below each failure. Many failures often have the same descendants, and a walk of the graph
 * for each would be slow. So failures with the same children share one count, and one walk makes 64 counts at once,
 * using one bit of a {@code long} for each.
 */
final class SkipCounts {
    private static final class Node {
        final List<Node> children = new ArrayList<>(1);
        /** A bit for each count that includes this task. Like {@link #parentsLeft}, it is 0 between walks. */
        long reachedBy;

        int parentsLeft;
        boolean found;

        /** False for a task that is done, and only passes on the failure of a subtask. */
        boolean skipped = true;
    }

    private final Map<Long, Node> nodes = new HashMap<>();

    /** Adds the edge to a child that was skipped. */
    void link(long parent, long child) {
        node(parent).children.add(node(child));
    }

    /** Adds the way from a subtask to the skipped children of its spawner, which is done. */
    void linkToSpawner(long subtask, long spawner) {
        link(subtask, spawner);
        node(spawner).skipped = false;
    }

    /** The tasks that have a skipped child. */
    List<Long> parents() {
        return nodes.entrySet().stream()
                .filter(node -> !node.getValue().children.isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** For each of these tasks, the number of skipped ones that it leads to. */
    Map<Long, Integer> below(List<Long> roots) {
        Map<List<Node>, List<Long>> alike = new LinkedHashMap<>();
        roots.forEach(root -> alike.computeIfAbsent(node(root).children, children -> new ArrayList<>())
                .add(root));
        List<Map.Entry<List<Node>, List<Long>>> groups = List.copyOf(alike.entrySet());
        Map<Long, Integer> counts = new HashMap<>();
        for (int from = 0; from < groups.size(); from += Long.SIZE) {
            List<Map.Entry<List<Node>, List<Long>>> some =
                    groups.subList(from, Math.min(groups.size(), from + Long.SIZE));
            long[] digits = walk(some.stream().map(Map.Entry::getKey).toList());
            for (int bit = 0; bit < some.size(); bit++) {
                int count = 0;
                for (int place = 0; place < digits.length; place++) {
                    count |= (int) ((digits[place] >>> bit) & 1) << place;
                }
                for (long root : some.get(bit).getValue()) {
                    counts.put(root, count);
                }
            }
        }
        return counts;
    }

    /** Returns 64 binary counters side by side: element {@code n} holds digit {@code n} of each. */
    private static long[] walk(List<List<Node>> starts) {
        List<Node> found = new ArrayList<>();
        for (int bit = 0; bit < starts.size(); bit++) {
            for (Node start : starts.get(bit)) {
                start.reachedBy |= 1L << bit;
                find(start, found);
            }
        }
        for (int i = 0; i < found.size(); i++) {
            for (Node child : found.get(i).children) {
                child.parentsLeft++;
                find(child, found);
            }
        }
        Deque<Node> complete = new ArrayDeque<>();
        found.stream().filter(node -> node.parentsLeft == 0).forEach(complete::add);
        while (!complete.isEmpty()) {
            Node node = complete.remove();
            for (Node child : node.children) {
                child.reachedBy |= node.reachedBy;
                if (--child.parentsLeft == 0) {
                    complete.add(child);
                }
            }
        }
        long[] digits = new long[Integer.SIZE];
        for (Node node : found) {
            long carry = node.skipped ? node.reachedBy : 0;
            for (int place = 0; carry != 0; place++) {
                digits[place] ^= carry;
                carry &= ~digits[place];
            }
            node.reachedBy = 0;
            node.parentsLeft = 0;
            node.found = false;
        }
        return digits;
    }

    private static void find(Node node, List<Node> found) {
        if (!node.found) {
            node.found = true;
            found.add(node);
        }
    }

    private Node node(long id) {
        return nodes.computeIfAbsent(id, absent -> new Node());
    }
}
