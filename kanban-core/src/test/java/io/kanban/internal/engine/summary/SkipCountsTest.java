package io.kanban.internal.engine.summary;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SkipCountsTest {
    private final SkipCounts skips = new SkipCounts();

    @Test
    void eachTaskBelowAFailureCountsOnce() {
        Random random = new Random(1);
        int roots = 200;
        BitSet[] below = new BitSet[600];
        for (int task = below.length - 1; task >= 0; task--) {
            below[task] = new BitSet();
            int first = Math.max(task + 1, roots);
            for (int edges = random.nextInt(4); edges > 0 && first < below.length; edges--) {
                int child = random.nextInt(first, below.length);
                skips.link(task, child);
                below[task].set(child);
                below[task].or(below[child]);
            }
        }
        Map<Long, Integer> counts =
                skips.below(LongStream.range(0, roots).boxed().toList());
        for (int root = 0; root < roots; root++) {
            assertEquals(below[root].cardinality(), counts.get((long) root), "task " + root);
        }
    }

    /** A walk for each failure would take ten thousand million steps. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void manyFailuresMayShareALongChain() {
        int size = 100_000;
        List<Long> roots = LongStream.range(0, size).boxed().toList();
        roots.forEach(root -> skips.link(root, size));
        LongStream.range(size, 2L * size - 1).forEach(task -> skips.link(task, task + 1));
        assertEquals(Set.of(size), Set.copyOf(skips.below(roots).values()));
    }
}
