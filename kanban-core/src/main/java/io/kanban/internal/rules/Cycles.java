package io.kanban.internal.rules;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Finds a cycle in a large graph, in linear time, in a few arrays and without recursion. */
public final class Cycles {
    private Cycles() {}

    /**
     * The nodes of one cycle, each a parent of the next and the last of the first; empty if there is none.
     *
     * @param parents with {@code children}, the edges between nodes numbered from 0
     */
    public static List<Integer> find(int nodes, int[] parents, int[] children) {
        int[] firstEdge = new int[nodes];
        Arrays.fill(firstEdge, -1);
        int[] nextEdge = new int[parents.length];
        for (int edge = 0; edge < parents.length; edge++) {
            nextEdge[edge] = firstEdge[parents[edge]];
            firstEdge[parents[edge]] = edge;
        }
        BitSet seen = new BitSet(nodes);
        BitSet onPath = new BitSet(nodes);
        int[] path = new int[nodes];
        for (int root = seen.nextClearBit(0); root < nodes; root = seen.nextClearBit(root)) {
            int depth = 0;
            path[0] = root;
            while (depth >= 0) {
                int node = path[depth];
                seen.set(node);
                onPath.set(node);
                int edge = firstEdge[node];
                if (edge < 0) {
                    onPath.flip(node);
                    depth--;
                    continue;
                }
                firstEdge[node] = nextEdge[edge];
                int child = children[edge];
                if (onPath.get(child)) {
                    return Arrays.stream(path, 0, depth + 1)
                            .dropWhile(n -> n != child)
                            .boxed()
                            .toList();
                }
                if (!seen.get(child)) {
                    path[++depth] = child;
                }
            }
        }
        return List.of();
    }
}
