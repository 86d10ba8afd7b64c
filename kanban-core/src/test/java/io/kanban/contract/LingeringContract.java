package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.kanban.NewTask;
import io.kanban.internal.spi.Attempt;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** While the worker of a cancelled task lingers, its descendants wait, and other claims do not pay for their number. */
abstract class LingeringContract extends BoardContract {
    private static final int MANY = 3_000;

    @Test
    void skippedChildrenCostOtherClaimsNothing() {
        assertOtherClaimsStayCheap(i -> command().after("root"));
    }

    @Test
    void childrenThatAreHeldBackCostOtherClaimsNothing() {
        assertOtherClaimsStayCheap(i -> command().afterAny("root"));
    }

    @Test
    void aLongChainHoldsBackItsEndAndCostsOtherClaimsNothing() {
        assertOtherClaimsStayCheap(i -> i == MANY - 1
                ? command().afterAny("link-" + (i - 1))
                : command().key("link-" + i).after(i == 0 ? "root" : "link-" + (i - 1)));
    }

    private void assertOtherClaimsStayCheap(IntFunction<NewTask.Builder> descendant) {
        long root = create(command().key("root"));
        dispatch(1);
        tasks.createAll(IntStream.range(0, MANY)
                .mapToObj(i -> descendant.apply(i).build())
                .toList());
        workOfAnotherClaim();
        long usual = workOfAnotherClaim();
        tasks.cancel(List.of(root));
        workOfAnotherClaim();
        long lingering = workOfAnotherClaim();
        assertTrue(lingering < usual + 50L * MANY, lingering + " bytes, against " + usual);
    }

    /** Counts the bytes that the claim allocates, which follow the rows that it reads and not the machine's load. */
    private long workOfAnotherClaim() {
        long parent = create("another parent");
        long other = create(command().after(parent));
        finish(parent);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        List<Attempt> claimed = dispatch(2);
        long work = threads.getCurrentThreadAllocatedBytes() - before;
        assertEquals(
                List.of(other),
                claimed.stream().map(attempt -> attempt.task().id()).toList());
        return work;
    }
}
